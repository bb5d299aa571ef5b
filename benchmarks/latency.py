"""From a key press on a slider to the settled picture, beside `ipywidgets.interact`."""

import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import TimeoutError as PageTimeout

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
  const IMAGE = ".jp-RenderedImage img";
  new MutationObserver(async (changes) => {
    seen.blank += !!document.querySelector(".ofr-panel:not(:has(svg))");
    const added = changes.flatMap((change) => [...change.addedNodes]);
    const images = added.map((n) => (n.matches?.(IMAGE) ? n : n.querySelector?.(IMAGE)));
    const image = images.find(Boolean);
    if (image) await image.decode().catch(() => {});
    else if (!changes.some((change) => change.target.closest(".ofr-panel"))) return;
    requestAnimationFrame(() => channel.port2.postMessage(0));
  }).observe(document.body, { childList: true, subtree: true });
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


def load(page, url):
    """The baseline draws into an `Output` widget, which now and then hangs a Voila page."""
    for _ in range(3):
        with suppress(PageTimeout):
            return page.goto(url, timeout=20_000)
    return page.goto(url)


def open_pages(stack, folder, browser):
    """The baseline and the explorer in each host, all open at once."""
    prompt = "--Voila.kernel_websocket_connection_class=ofr_explore.cli.servers.PromptConnection"
    servers = {
        "`interact`": web.voila(notebook(folder, "interact.ipynb", INTERACT), prompt),
        "dashboard": web.ofr_explore(),
    }
    notebook(folder, "explorer.ipynb", "import ofr_explore as ofr\nofr.explore()")
    pages = {}
    for name, server in servers.items():
        pages["Voila", name] = page = stack.enter_context(web.new_page(browser))
        load(page, stack.enter_context(server).url)
    for name in ("`interact`", "explorer"):
        pages["JupyterLab", name] = page = stack.enter_context(web.new_page(browser))
        lab = stack.enter_context(web.ofr_explore("lab", str(folder)))
        web.run_in_lab(page, lab, f"{name.strip('`')}.ipynb")
    for page in pages.values():
        page.locator(".ofr-panel svg, .jp-RenderedImage img").first.wait_for()
        page.wait_for_timeout(1500)
        page.evaluate(WATCH)
    return pages


def medians(pages, rounds):
    """The pages take turns, so that a slow spell of the machine falls on them all."""
    times = [[near_start(page, 8) for page in pages.values()] for _ in range(rounds)]
    return {
        key: np.median(np.concatenate(own))
        for key, own in zip(pages, zip(*times, strict=True), strict=True)
    }


def page_rows(pages, median):
    wide = {}
    for (host, name), page in pages.items():
        wide[host, name] = np.percentile(sweep(page), 90)
        row = [f"{name}, {host}"]
        for ms in (median, wide):
            row += f"{ms[host, name]:.0f}", f"{ms[host, '`interact`'] / ms[host, name]:.1f}×"
        yield *row, *(f"{figure:.0f}" for figure in drag(page)), page.evaluate("seen.blank")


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
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pages = open_pages(stack, folder, stack.enter_context(web.chromium()))
        median = medians(pages, 1 if quick else 4)
        header = ["page", "median, ms", "speed-up", "90th percentile of a sweep, ms", "speed-up"]
        header += ["frames a second", "lag after a drag, ms", "blank frames"]
        table(header, page_rows(pages, median))
        page, sinc = pages["Voila", "dashboard"], median["Voila", "dashboard"]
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
