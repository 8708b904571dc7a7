// For the site and the report: a figure opens large, and printing opens what is folded.
(() => {
  function enlarge(image) {
    const dialog = document.createElement("dialog");
    const close = document.createElement("button");
    const copy = new Image();
    dialog.className = "oncorepro-zoom";
    dialog.ariaLabel = "The figure, enlarged";
    dialog.style.setProperty("--width", `${image.getAttribute("width")}px`);
    close.textContent = "Close";
    copy.src = image.src;
    copy.alt = image.alt;
    dialog.append(close, copy);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  const isFigure = (event) => event.target.matches?.(".oncorepro-figure img");
  document.addEventListener("click", (event) => {
    if (isFigure(event)) enlarge(event.target);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isFigure(event)) return;
    event.preventDefault();
    enlarge(event.target);
  });

  addEventListener("beforeprint", () => {
    const folded = document.querySelectorAll("article details:not([open], .oncorepro-kit, .hide)");
    folded.forEach((details) => (details.open = true));
    const restore = () => folded.forEach((details) => (details.open = false));
    addEventListener("afterprint", restore, { once: true });
  });
})();
