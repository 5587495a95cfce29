"""Asks the binary about one sample file."""

import json

from support import run


class Refusal(Exception):
    """The binary did not answer."""


class Sample:
    def __init__(self, path):
        self.path = path

    def text(self, *arguments):
        result = run(*arguments, self.path)
        if result.status != 0:
            raise Refusal(f"exit status {result.status}: {result.messages.strip()}")
        return result.text

    def summary(self, *query):
        return json.loads(self.text("summary", "--json", *query))

    def export(self, view, *query):
        return json.loads(self.text("export", "--format", "json", "--view", view, *query))

    def is_refused(self, phrase):
        result = run("summary", self.path)
        return result.status == 2 and phrase in result.messages.replace(str(self.path), "")
