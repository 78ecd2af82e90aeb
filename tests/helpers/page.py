"""Serve a font's review in this process, and work its page in Chromium."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from glyphfill.commands.page.review import RunningReview
from glyphfill.fonts.opening import Source
from glyphfill.jobs.request import Request

expect.set_options(timeout=60_000)


class Page:
    """Everything is done by the keys, as far as it can be."""

    def __init__(self, browser, address):
        self.page, self.address = browser.new_page(viewport={"width": 1280, "height": 800}), address
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.goto(address)
        self.find = self.page.locator
        expect(self.find(".left")).to_be_visible()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def judge(self, *keys):
        """Returns once the page says that all is saved."""
        self.press(*keys)
        expect(self.find(".saved")).to_have_text(re.compile("^Saved|^In the editor"))

    def search(self, text):
        self.press("/")
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def shows(self, chars):
        expect(self.find(".tile .caption :first-child")).to_have_text(list(chars))

    def tile(self, char, stage=""):
        return self.find(f".tile{stage and '.' + stage}[data-char={char}]")

    def has(self, **stages):
        for stage, chars in stages.items():
            for char in chars:
                expect(self.tile(char, stage)).to_be_visible()

    def says(self, words):
        expect(self.find(".messages")).to_contain_text(words)

    def close(self):
        self.page.close()
        assert not self.errors
        assert all(url.startswith(self.address) for url in self.requests)


def serving(font):
    return RunningReview.of(Source.in_place(font), Request.of(editing=True), lambda: None)


@contextmanager
def reviewing(browser, font):
    with serving(font) as review:
        yield (page := Page(browser, review.address))
        page.close()
