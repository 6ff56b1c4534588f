"""Drives an ordinary Firefox by its Marionette protocol. Playwright drives only its own build."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

CONTROL, ENTER, END = "\ue009", "\ue007", "\ue010"
_PREFERENCES = {"marionette.port": 0, "network.captive-portal-service.enabled": False}
_PREFERENCES |= {"network.proxy.type": 0, "network.dns.disabled": True, "browser.sessionhistory.max_total_viewers": 8}


class Refused(Exception):
    pass


def until(found):
    deadline, why = time.monotonic() + 60, "it never came about"
    while time.monotonic() < deadline:
        try:
            if result := found():
                return result
        except Refused as error:
            why = error
        time.sleep(0.05)
    raise AssertionError(why)


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._read()
        self.ask("NewSession")
        self.ask("SetWindowRect", width=1400, height=900)

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **given):
        sent = json.dumps([0, 0, f"WebDriver:{command}", given]).encode()
        self.stream.write(b"%d:%s" % (len(sent), sent))
        self.stream.flush()
        *_, error, result = self._read()
        if error:
            raise Refused(error["message"])
        return result.get("value", result) if isinstance(result, dict) else result

    def script(self, body, *args):
        return self.ask("ExecuteScript", script=body, args=args)

    def find(self, selector, text=""):
        """The first that is in view and has the text, once there is one."""
        body = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility() && !each.closest("[inert]"))
            .find((each) => each.textContent.includes(arguments[1]))
        """
        return next(iter(until(lambda: self.script(body, selector, text)).values()))

    def click(self, selector, text=""):
        until(lambda: self.ask("ElementClick", id=self.find(selector, text)) or True)

    def type(self, selector, *texts):
        for text in texts:
            self.ask("ElementSendKeys", id=self.find(selector), text=text)


@contextmanager
def launched(program, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--marionette", "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = until(lambda: (told := profile / "MarionetteActivePort").exists() and told.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()
