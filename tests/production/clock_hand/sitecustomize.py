"""In the place of `tests/unniced`, for a server whose clock SIGUSR1 sets back by an hour."""

import os
import signal
import time

import time_machine

os.nice = lambda increment: 0
signal.signal(signal.SIGUSR1, lambda *_: time_machine.travel(time.time() - 3600).start())
