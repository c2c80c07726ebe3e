"""Work an explorer in a browser, on a page or on a slide."""

from playwright.sync_api import expect


def assert_every_control_works(explorer):
    """Somewhere in its range, reached by keyboard, each control changes what is on the screen."""
    picture, sentence = explorer.locator(".mx-picture"), explorer.locator(".mx-sentence")
    controls = explorer.locator("input[type=range], select").all()
    controls[0].focus()
    expect(explorer).to_contain_class("mx-ready")

    def looks():
        return picture.evaluate("box => box.innerHTML + getComputedStyle(box).visibility")

    for control in controls:
        before, start = looks(), control.input_value()
        onwards = "ArrowRight" if control.get_attribute("type") == "range" else "ArrowDown"
        for key in ["End", "Home", *[onwards] * 5]:
            control.press(key)
            if looks() != before:
                break
        assert looks() != before, "this control does nothing while the others are at their start"
        assert picture.get_attribute("aria-label") == sentence.text_content()
        control.evaluate("(x, start) => { x.value = start }", start)
        control.dispatch_event("input")
