// The dashboard's title and tabs, and a watch on the kernel.

const PING_MS = 3000;
const SILENT_PINGS = 5;

export default {
  render({ model, el }) {
    el.classList.add("ofr-masthead");
    el.innerHTML = `<header><h1>Orthogonal forward regression</h1>
      <p>A sparse model, grown one Gaussian at a time</p><nav></nav></header>
      <p class="ofr-error" role="alert"></p>`;
    const buttons = model.get("pages").map((page) => {
      const button = el.querySelector("nav").appendChild(document.createElement("button"));
      button.textContent = page;
      button.onclick = () => {
        model.set("page", page);
        model.save_changes();
      };
      return button;
    });
    const mark = () => buttons.forEach((b) => (b.ariaCurrent = b.textContent === model.get("page")));
    model.on("change:page", mark);
    mark();

    // Counting pings, not seconds, raises no false alarm after the computer has slept.
    const alarm = el.querySelector(".ofr-error");
    let unanswered = 0;
    const answered = () => {
      unanswered = 0;
      if (alarm.textContent !== model.get("message")) alarm.textContent = model.get("message");
    };
    model.on("msg:custom", answered);
    model.on("change:message", answered);
    answered();
    const timer = setInterval(() => {
      if (++unanswered > SILENT_PINGS) {
        alarm.textContent =
          "Python is not answering. If it is not in a long fit, it has stopped: reload the page, " +
          "and your settings will come back from the address.";
      }
      model.send("ping");
    }, PING_MS);
    return () => clearInterval(timer);
  },
};
