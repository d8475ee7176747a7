"""Two presses in a row. The events carry their own times, so the machine's load cannot change the gap.

No time lies in the past: Chromium crashes if a press that is older than its page changes the address.
"""

import time


def _middle(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def click_twice(page, target, seconds_apart):
    spot, devtools, start = _middle(target), page.context.new_cdp_session(page), time.time()
    for count, timestamp in (1, start), (2, start + seconds_apart):
        for kind in "mousePressed", "mouseReleased":
            event = {**spot, "type": kind, "button": "left", "clickCount": count, "timestamp": timestamp}
            devtools.send("Input.dispatchMouseEvent", event)


def tap_twice(page, target):
    """They are as close as the clicks of a double click."""
    spot, devtools, start = _middle(target), page.context.new_cdp_session(page), time.time()
    for timestamp in start, start + 0.1:
        for kind, points in ("touchStart", [spot]), ("touchEnd", []):
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": timestamp})
