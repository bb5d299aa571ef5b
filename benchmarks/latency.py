"""From a key press on a slider to the settled picture, beside `ipywidgets.interact`."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import nbformat
import numpy as np

import ofr_explore as ofr
from tests import browser as web

from .common import table

# The usual way: a new figure for each value. It draws only the four main panels, against our seven.
INTERACT = """
import ipywidgets as w, matplotlib.pyplot as plt, ofr_explore as ofr
from ofr_explore.explorer.sources import Sources
from ofr_explore.explorer.state import State
from ofr_explore.plots import panels
from ofr_explore.widgets.controls import Controls

state = State(Sources(ofr.datasets.LOADERS), "sinc")
controls = Controls(state, ["tau0", "lambda0", "varsigma", "eta"], lambda *_: None)
controls.sync("")

@w.interact(**controls.named)
def show(**settings):
    state.change(**settings)
    state.advance(60)
    _, axes = plt.subplots(2, 2, figsize=(10, 6))
    for ax, name in zip(axes.flat, ["fit", "errors", "widths", "regularizers"]):
        panels.draw(ax, name, state.scene)
    plt.show()
"""
# A change counts when its frame has been rendered: the message after the animation frame.
WATCH = """() => {
  const seen = (window.seen = { key: 0, frames: [], blank: 0 });
  for (const type of ["keydown", "pointerup"])
    addEventListener(type, (event) => (seen.key = event.timeStamp), true);
  const channel = new MessageChannel();
  channel.port1.onmessage = () => seen.frames.push(performance.now());
  const PICTURE = ".ofr-panel svg, .jp-RenderedImage img";
  new MutationObserver(async (changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    const pictures = added.map((n) => (n.matches?.(PICTURE) ? n : n.querySelector?.(PICTURE)));
    const picture = pictures.find(Boolean);
    if (!picture) return;
    await picture.decode?.().catch(() => {});
    requestAnimationFrame(() => channel.port2.postMessage(0));
  }).observe(document.body, { childList: true, subtree: true });
  (function look() {
    seen.blank += !!document.querySelector(".ofr-panel:not(:has(svg))");
    requestAnimationFrame(look);
  })();
}"""
SETTLED = """([quiet, patience]) => new Promise((done) => {
  const timer = setInterval(() => {
    const frames = seen.frames.filter((t) => t > seen.key), now = performance.now();
    const busy = document.querySelector('.ofr-board[aria-busy="true"]');
    if (busy || (frames.length ? now - frames.at(-1) < quiet : now - seen.key < patience)) return;
    clearInterval(timer);
    done(frames.map((t) => t - seen.key));
  }, 25);
})"""
SLIDERS = {"tau0": 24, "lambda0": 10, "varsigma": 9, "eta": 19}  # Page Up presses from end to end


def notebook(folder, name, code):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(code)]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / name
    )
    return folder / name


def settle(page):
    """The times of the frames since the last key, in ms. A press may change no picture."""
    return page.evaluate(SETTLED, [120, 2500])


def presses(page, target, keys):
    """The time to the first frame and to the last for each key, shape (n, 2)."""
    times = []
    target.focus()
    for key in keys:
        page.keyboard.press(key)
        if frames := settle(page):
            times.append((frames[0], frames[-1]))
    return np.reshape(times, (-1, 2))


def handle(page, name):
    return page.locator(f".ofr-{name} .noUi-handle")


def near_start(page, count):
    """Out and back with the arrow keys. Only the way out counts: the way back may be cached."""
    times = []
    for out, back in (("ArrowRight", "ArrowLeft"), ("ArrowLeft", "ArrowRight")):
        times.append(presses(page, handle(page, "tau0"), [out] * count))
        presses(page, handle(page, "tau0"), [back] * count)
    return np.vstack(times)[:, 1]


def sweep(page):
    """Each slider in turn from end to end; it is then put back near its start."""
    times = []
    for name, count in SLIDERS.items():
        start = handle(page, name).bounding_box()
        times.append(presses(page, handle(page, name), ["Home"] + ["PageUp"] * count))
        page.mouse.click(start["x"] + start["width"] / 2, start["y"] + start["height"] / 2)
        settle(page)
    return np.vstack(times)[:, 1]


def drag(page, seconds=4):
    """Frames a second while τ₀ is dragged to and fro, and the ms from letting go to the last."""
    box = handle(page, "tau0").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    before, start = page.evaluate("seen.frames.length"), time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        page.mouse.move(x + 50 * (abs((elapsed * 2 + 1) % 4 - 2) - 1), y)
    frames = page.evaluate("seen.frames.length") - before
    page.mouse.up()
    return frames / seconds, max(settle(page), default=0)


def measure(page, count):
    page.locator(".ofr-panel svg, .jp-RenderedImage img").first.wait_for()
    page.wait_for_timeout(1500)
    page.evaluate(WATCH)
    median, wide = np.median(near_start(page, count)), np.percentile(sweep(page), 90)
    return median, wide, *drag(page), page.evaluate("seen.blank")


def every_control(page, name):
    """Median ms to the first frame (and to the last) for each control on one data set."""
    page.locator(".ofr-data select").select_option(label=ofr.datasets.load(name).title)
    page.get_by_role("button", name="Reset").click()
    settle(page)
    keys = ["ArrowLeft"] * 5
    times = {"cursor": presses(page, page.locator(".ofr-scrubber"), keys[:3])}
    page.get_by_role("button", name="Reset").click()
    settle(page)
    for slider in SLIDERS:
        times[slider] = presses(
            page, handle(page, slider), ["PageUp"] * 8 if slider == "lambda0" else keys
        )
    method = page.locator(".ofr-method select")
    times["method"] = presses(page, method, ["ArrowDown"] * 3)
    times["auto"] = presses(page, method, ["ArrowDown"])
    presses(page, method, ["Home"])
    return {control: np.median(ms, axis=0) for control, ms in times.items()}


def main(data, quick):
    count, results = 5 if quick else 15, {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        browser = stack.enter_context(web.chromium())
        prompt = (
            "--Voila.kernel_websocket_connection_class=ofr_explore.cli.servers.PromptConnection"
        )
        with (
            web.voila(notebook(folder, "interact.ipynb", INTERACT), prompt) as server,
            web.new_page(browser) as page,
        ):
            page.goto(server.url)
            results["`interact`, Voila"] = measure(page, count)
        notebook(folder, "explore.ipynb", "import ofr_explore as ofr\nofr.explore()")
        with web.ofr_explore("lab", str(folder)) as server, web.new_page(browser) as page:
            web.run_in_lab(page, server, "explore.ipynb")
            results["explorer, JupyterLab"] = measure(page, count)
        server = stack.enter_context(web.ofr_explore())
        page = stack.enter_context(web.new_page(browser))
        page.goto(server.url)
        results["explorer, dashboard"] = measure(page, count)

        median, wide, *_ = results["`interact`, Voila"]
        table(
            [
                "page",
                "median, ms",
                "speed-up",
                "90th percentile of a sweep, ms",
                "speed-up",
                "frames a second",
                "lag after a drag, ms",
                "blank frames",
            ],
            (
                (
                    name,
                    f"{a:.0f}",
                    f"{median / a:.1f}×",
                    f"{b:.0f}",
                    f"{wide / b:.1f}×",
                    f"{fps:.0f}",
                    f"{lag:.0f}",
                    blank,
                )
                for name, (a, b, fps, lag, blank) in results.items()
            ),
        )
        sinc = results["explorer, dashboard"][0]
        print("Time to the first frame ÷ that of τ₀ on sinc; in brackets, ms to the last.\n")
        table(
            ["data", "cursor", "τ₀", "λ₀", "ς", "η", "loo, lrols, ols", "auto"],
            (
                (
                    name,
                    *(f"{a / sinc:.1f} ({b:.0f})" for a, b in every_control(page, name).values()),
                )
                for name in ofr.datasets.NAMES[: 3 if quick else None]
            ),
        )
