// Rows of plots. Python draws them; this lays them out and reports sizes and clicks.

function element(tag, className, parent) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  return node;
}

function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

// Laying out text is most of the browser's work, so the nodes that stay the same are kept.
function patch(parent, wanted) {
  const old = [...parent.childNodes];
  for (const node of [...wanted.childNodes]) {
    const was = old.shift();
    if (!was) parent.append(node);
    else if (was.isEqualNode(node)) continue;
    else if (was.cloneNode().isEqualNode(node.cloneNode())) patch(was, node);
    else was.replaceWith(node);
  }
  for (const node of old) node.remove();
}

function board({ model, el }) {
  el.classList.add("ofr-board");
  const error = element("p", "ofr-error", el);
  error.setAttribute("role", "alert");
  const note = element("p", "ofr-note", el);
  const grid = element("div", "ofr-rows", el);
  const panels = new Map();
  const parser = document.createElement("template");
  let layout = "";

  function reportWidths() {
    const widths = {};
    for (const [name, { node }] of panels) widths[name] = node.clientWidth;
    model.set("widths", widths);
    model.save_changes();
  }
  const sizes = new ResizeObserver(reportWidths);

  function newPanel(name) {
    const node = document.createElement("figure");
    node.className = "ofr-panel";
    node.dataset.panel = name;
    node.addEventListener("click", ({ target, clientX, clientY }) => {
      const box = target.closest("svg")?.getBoundingClientRect();
      if (!box) return;
      model.send({ click: [name, (clientX - box.x) / box.width, (clientY - box.y) / box.height] });
    });
    return { node, html: "" };
  }

  function layOut(rows) {
    const old = new Map(panels);
    panels.clear();
    sizes.disconnect();
    grid.replaceChildren();
    for (const [height, cells] of rows) {
      const row = element("div", "ofr-row", grid);
      for (const [name, share] of cells) {
        const panel = old.get(name) ?? newPanel(name);
        panel.node.style.cssText = `--share: ${share}; --height: ${height}px`;
        panels.set(name, panel);
        sizes.observe(row.appendChild(panel.node));
      }
    }
  }

  function update() {
    const frame = model.get("frame");
    setText(error, frame.error);
    setText(note, frame.note);
    el.ariaBusy = frame.settled === false;
    if (!frame.rows) return;
    if (layout !== (layout = JSON.stringify(frame.rows))) layOut(frame.rows);
    for (const [name, panel] of panels) {
      const html = frame.panels[name];
      panel.node.classList.toggle("ofr-stale", html === undefined);
      if (html !== undefined && html !== panel.html) {
        parser.innerHTML = panel.html = html;
        patch(panel.node, parser.content);
      }
      // Another view of this widget, now hidden, may have had the last word.
      if (model.get("widths")[name] === 0 && panel.node.clientWidth) reportWidths();
    }
  }

  model.on("change:frame", update);
  update();
  return () => sizes.disconnect();
}
