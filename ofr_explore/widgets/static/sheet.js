// A part of the "Your data" page: HTML from Python, whose named controls report back to it.

function save(file, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

export default {
  render({ model, el }) {
    el.classList.add("ofr-sheet", "mathjax_ignore", "tex2jax_ignore");
    const draw = () => {
      // What the reader had in hand stays there.
      const focus = el.contains(document.activeElement) && document.activeElement.name;
      const scrolled = el.querySelector(".ofr-wide")?.scrollLeft;
      el.innerHTML = model.get("html");
      if (focus) el.querySelector(`[name="${focus}"]`)?.focus({ preventScroll: true });
      if (scrolled) el.querySelector(".ofr-wide")?.scrollTo(scrolled, 0);
    };

    const upload = async (file) => {
      const zone = el.querySelector(".ofr-drop");
      if (!file || !zone) return;
      zone.querySelector("b").textContent = `Reading ${file.name}…`;
      // Python refuses a file over the limit by its size, so such a one is not sent.
      const small = file.size <= Number(zone.dataset.limit);
      const content = small ? await file.arrayBuffer().catch(() => new ArrayBuffer(0)) : null;
      model.send({ name: "upload", value: [file.name, file.size] }, undefined, small ? [content] : []);
    };

    el.addEventListener("change", ({ target: { name, value, files } }) =>
      files ? upload(files[0]) : model.send({ name, value }),
    );
    el.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button) model.send({ name: button.name, value: button.value });
    });
    // A file dropped beside the mark must not make the browser leave the page for it.
    const drag = (event) => {
      const zone = el.querySelector(".ofr-drop");
      if (!zone?.offsetParent || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("ofr-over", event.type === "dragover");
      if (event.type === "drop") upload(event.dataTransfer.files[0]);
    };
    const events = ["dragover", "dragleave", "drop"];
    events.forEach((type) => document.addEventListener(type, drag));

    model.on("change:html", draw);
    model.on("msg:custom", ({ file, progress, reveal, redraw }, buffers) => {
      if (file) save(file, buffers[0]);
      if (redraw) draw();
      if (reveal) setTimeout(() => el.scrollIntoView({ behavior: "smooth", block: "start" }), 100);
      const bar = el.querySelector("progress");
      if (progress && bar) {
        if (progress[0] !== null) bar.value = progress[0];
        bar.nextElementSibling.textContent = progress[1];
      }
    });
    draw();
    return () => events.forEach((type) => document.removeEventListener(type, drag));
  },
};
