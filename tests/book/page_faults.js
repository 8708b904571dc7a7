// What a reader would trip over on the open page, as a list of sentences.
async () => {
  const article = document.querySelector("article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  const start = (node) => node.textContent.trim().replace(/\s+/g, " ").slice(0, 70);
  const faults = [];
  await new Promise(requestAnimationFrame); // A new width may bring another drawing of a figure.
  await Promise.allSettled(all("img").map((image) => image.decode()));
  all("details").forEach((details) => (details.open = true));

  const texts = [];
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    if (!parent.closest("pre, script, style") && parent.checkVisibility()) texts.push(walker.currentNode);
  }

  // Prose, without what is set as code. A cohort's notes may name the columns of its own sheet.
  const prose = article.cloneNode(true);
  const exempt = "pre, code, script, style, dl.py, .oncorepro-caveats, .oncorepro-cohorts";
  prose.querySelectorAll(exempt).forEach((node) => node.remove());
  const roles = /\{(glue|cite|term|result|ref|doc)[:}]|\$\$|\\\(|Warning:|\bnan\b|np\.float|No result for/g;
  const variables = /(?<![\w./-])[a-z][a-z0-9]*(_[a-z0-9]+)+(?![\w/-]|\.\w)/g;
  for (const found of new Set(prose.textContent.match(roles))) faults.push(`raw role: ${found}`);
  for (const found of new Set(prose.textContent.match(variables))) faults.push(`variable name: ${found}`);
  all(".output.stream, .output.text_plain, .problematic").forEach((node) => faults.push(`dump: ${start(node)}`));

  if (document.documentElement.scrollWidth > innerWidth + 1) faults.push("wider than the screen");
  if (innerWidth >= 1280) {
    const edge = article.getBoundingClientRect().right;
    for (const table of all("table")) {
      const isCut = [table, table.parentElement].some((box) => box.scrollWidth > box.clientWidth + 1);
      if (isCut || table.getBoundingClientRect().right > edge + 1) faults.push(`table overflows: ${start(table)}`);
    }
  }

  const boxes = [];
  for (const node of texts.filter((node) => node.data.trim())) {
    const range = document.createRange();
    range.selectNode(node);
    for (const box of range.getClientRects()) boxes.push({ node, box });
  }
  boxes.sort((a, b) => a.box.top - b.box.top);
  boxes.forEach((a, index) => {
    for (let next = index + 1; boxes[next]?.box.top < a.box.top + a.box.height / 2; next++) {
      const b = boxes[next];
      const shared = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
      if (a.node !== b.node && shared > 3) faults.push(`text overlaps: ${start(a.node)} / ${start(b.node)}`);
    }
  });

  for (const claim of all("tr[data-observed='1']")) {
    if (!claim.querySelector("a.oncorepro-evidence")) faults.push(`claim with no link: ${claim.dataset.claim}`);
  }
  for (const image of all("img")) {
    const name = image.alt.slice(0, 70);
    if (!image.naturalWidth) faults.push(`broken image: ${name}`);
    if (!image.alt || /\.png$/.test(image.alt)) faults.push("image with no alt text");
    const scale = image.clientWidth / image.getAttribute("width");
    const isRedrawn = image.currentSrc !== image.src;
    if (image.closest(".oncorepro-figure") && !isRedrawn && scale < 0.7) faults.push(`figure too small to read: ${name}`);
  }
  const ids = all("[id]").map((node) => node.id);
  ids.filter((id, index) => ids.indexOf(id) < index).forEach((id) => faults.push(`anchor used twice: ${id}`));
  if (!all(".oncorepro-edition, .oncorepro-simulated").length) faults.push("no edition");
  return faults;
}
