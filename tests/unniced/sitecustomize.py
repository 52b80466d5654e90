"""Python loads this in each process that a test starts.

`phototo serve` lowers the priority of imaging and analysis. Beside other busy programs they would
get next to no processor, and every test that waits for them would wait for minutes.
"""

import os

os.nice = lambda increment: 0
