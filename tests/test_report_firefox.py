"""The report starts, and draws, in a second browser engine."""

import json
import shutil
import subprocess
import threading

import pytest

import cooltools_robustad as robustad

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.update.enabled": False,
}
WATCHER = """<script>
const watch = setInterval(() => {
  if (!document.body.dataset.ready) return;
  clearInterval(watch);
  const count = (selector) => document.querySelectorAll(selector).length;
  dump(`\\nready ${count(".main-svg")} ${count("tbody tr")}\\n`);
}, 100);
</script>"""
SECONDS = 120


@pytest.mark.slow
@pytest.mark.skipif(FIREFOX is None, reason="Firefox is not installed")
def test_the_page_starts_in_firefox(clr, prefix, tmp_path):
    page = tmp_path / "page.html"
    robustad.write_report(clr, prefix, page)
    page.write_text(page.read_text("utf-8") + WATCHER, "utf-8")
    lines = (
        f"user_pref({json.dumps(key)}, {json.dumps(own)});" for key, own in PREFERENCES.items()
    )
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, page.as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as browser:
        deadline = threading.Timer(SECONDS, browser.terminate)
        deadline.start()
        said = next((line for line in browser.stdout if line.startswith("ready")), "never 0 0")
        deadline.cancel()
        browser.terminate()
    n_plots, n_rows = map(int, said.split()[1:])
    assert n_plots > 0 and n_rows > 5, said
