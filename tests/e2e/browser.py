"""Devices, and checks that suit any page."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from tests.support import ROOT

FRONTEND = ROOT / "frontend"
# The shell is the same engine without the browser's windows, at 60% of the processor time.
CHROMIUM = (
    os.environ.get("PHOTOTO_CHROMIUM")
    or shutil.which("chromium-headless-shell")
    or shutil.which("chromium")
)
PATIENCE_MS = 30_000


def _screen(width, height, **options):
    size = {"width": width, "height": height}
    return {"viewport": size, "screen": size, "locale": "en-GB"} | options


LAPTOP = _screen(1366, 768)
PHONE = _screen(375, 667, device_scale_factor=2, is_mobile=True, has_touch=True)
PHONE_ON_ITS_SIDE = _screen(667, 375, device_scale_factor=2, is_mobile=True, has_touch=True)


def built_client(folder):
    """The build that PHOTOTO_CLIENT_DIR names, or else a new one in this folder."""
    if built := os.environ.get("PHOTOTO_CLIENT_DIR"):
        return Path(built)
    command = ["npm", "run", "build", "--", "--outDir", folder]
    subprocess.run(command, cwd=FRONTEND, check=True, stdout=subprocess.DEVNULL)
    return folder


def launch(playwright):
    # Text is smoothed in grey, so that a screenshot holds no colour but the page's own.
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-lcd-text"])


@cache
def _axe_source():
    return (FRONTEND / "node_modules" / "axe-core" / "axe.min.js").read_text()


def assert_accessible(page):
    """axe-core finds nothing, of any impact."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    violations = page.evaluate(
        "async () => (await axe.run({ resultTypes: ['violations'], preload: false })).violations"
    )
    findings = [
        f"{rule['id']} ({rule['impact']}) at {node['target']}: {node['failureSummary']}"
        for rule in violations
        for node in rule["nodes"]
    ]
    assert not findings, "\n".join(findings)


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
