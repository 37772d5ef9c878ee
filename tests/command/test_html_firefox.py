"""That Firefox draws each kind of page."""

import json
import os
import shutil
import subprocess
import unittest

from browsing import Pages
from harness import SANITIZED, main

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@unittest.skipIf(SANITIZED, "the page is the same in every build")
@unittest.skipUnless(FIREFOX or os.environ.get("CI"), "needs Firefox")
class InFirefox(Pages):
    def test_each_kind_is_drawn_without_an_error(self):
        """Each page tells the console how it went. A last line of the script is reached only if all before it ran."""
        pages = self.write_each_kind()
        for page in pages:
            said = f"dump(`drawn {page.name} ${{document.querySelectorAll('nav a').length}}\\n`);"
            before, after = page.read_text().rsplit("</script>", 1)
            page.write_text(f"{before}onerror = (cause) => dump(`failed ${{cause}}\\n`); {said}</script>{after}")
        self.write("all.htm", "".join(f'<iframe src="{page.name}" width=900></iframe>' for page in pages))
        settings = {"browser.dom.window.dump.enabled": True, "network.dns.disabled": True, "network.proxy.type": 0,
                    "network.connectivity-service.enabled": False, "network.captive-portal-service.enabled": False}
        self.write("profile/user.js", "".join(f"user_pref({json.dumps(list(each))[1:-1]});\n" for each in settings.items()))
        done = subprocess.run([FIREFOX, "--headless", "--no-remote", "--profile", self.dir / "profile", "--screenshot",
                               self.dir / "all.png", (self.dir / "all.htm").as_uri()], timeout=180, check=True,
                              env={**os.environ, "HOME": str(self.dir)}, capture_output=True, text=True)
        self.assertNotRegex(done.stdout, "(?m)^failed ")
        for page in pages:
            self.assertRegex(done.stdout, f"drawn {page.name} [1-9]")


if __name__ == "__main__":
    main()
