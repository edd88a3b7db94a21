// One player. page.py says where each square goes and how dots move; this only plays that.
// A square is a number here. position counts moves: 2.5 is halfway through the third.
function startPlayer(place, plan) {
  if (place.shadowRoot) return;
  const root = place.attachShadow({ mode: "open" }); // keeps its styles and the page's apart
  root.innerHTML = plan.html;
  place.dataset.lmSuppressShortcuts = true; // or JupyterLab would take the keys first
  const part = (name) => root.querySelector("." + name);
  const last = plan.moves.length;
  const states = [plan.given[0]];
  plan.moves.forEach((move, done) => {
    const next = plan.given[done + 1] || states[done].map((square) => plan.after[move][square]);
    states.push([...new Set(next)]);
  });
  let position = 0, stopAt = 0, followed = null, clock = null;

  // All the dots that move alike are one path, so even thousands of them play smoothly.
  function addPath(name) {
    const path = part("maze").appendChild(part("dots").cloneNode());
    path.setAttribute("class", name);
    return path;
  }
  const [gliding, bumping, merging] = ["dots", "dots", "dots"].map(addPath);
  const [box, trail, robot] = ["box", "trail", "robot"].map(addPath);
  const asDots = (points) => points.map(([x, y]) => `M${+x.toFixed(2)} ${+y.toFixed(2)}h0`).join("");

  function curve(name) {
    const samples = plan.curves[name];
    const at = (position % 1) * (samples.length - 1), before = Math.floor(at);
    return samples[before] + (samples[before + 1] - samples[before]) * (at - before);
  }

  const moveNow = () => (position % 1 ? plan.moves[Math.floor(position)] : null);
  const isBlocked = (square) => !moveNow() || plan.after[moveNow()][square] === square;

  function pointOf(square) {
    const [x, y] = plan.centres[square], [dx, dy] = plan.compass[moveNow()] || [0, 0];
    const distance = curve(isBlocked(square) ? "bump" : "glide");
    return [x + dx * distance, y - dy * distance]; // on a page, y counts downward
  }

  function trailFrom(start) {
    const squares = [start];
    for (const move of plan.moves.slice(0, Math.floor(position))) {
      if (move) squares.push(plan.after[move][squares.at(-1)]);
    }
    return squares;
  }

  function drawDots(state) {
    const free = state.filter((s) => !isBlocked(s)), blocked = state.filter(isBlocked);
    const arriving = new Set(free.map((s) => plan.after[moveNow()][s]));
    gliding.setAttribute("d", asDots(free.map(pointOf)));
    bumping.setAttribute("d", asDots(blocked.filter((s) => !arriving.has(s)).map(pointOf)));
    merging.setAttribute("d", asDots(blocked.filter((s) => arriving.has(s)).map(pointOf)));
    merging.setAttribute("stroke-width", 0.56 * curve("swell"));
    box.setAttribute("d", "");
    if (part("boxed").checked && state.length) {
      const xs = state.map((s) => pointOf(s)[0]), ys = state.map((s) => pointOf(s)[1]);
      const [left, right, top, foot] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)]);
      box.setAttribute("d", `M${left} ${top}H${right}V${foot}H${left}z`);
    }
  }

  function drawRobot() {
    const squares = followed === null ? [] : trailFrom(followed), here = squares.slice(-1).map(pointOf);
    const points = [...squares.map((s) => plan.centres[s]), ...here];
    trail.setAttribute("d", points.length ? "M" + points.join("L") : "");
    robot.setAttribute("d", asDots(here));
  }

  function inWords(done, begun) {
    const count = states[done].length;
    const move = plan.moves[begun - 1] || "no move explains this step";
    let words = begun ? `Move ${begun} of ${last}: ${move}.` : "Start.";
    words += ` ${count} ${count === 1 ? "square" : "squares"} left.`;
    if (part("boxed").checked && plan.estimates.length) words += ` h: ${plan.estimates[done]}.`;
    return part("boxed").checked ? `${words} Moves left: ${last - done}.` : words;
  }

  function draw() {
    const done = Math.floor(position), words = inWords(done, done);
    drawDots(states[done]);
    drawRobot();
    part("status").textContent = inWords(done, Math.ceil(position));
    if (part("spoken").textContent !== words) part("spoken").textContent = words; // once a move
    part("scrubber").value = position;
    part("scrubber").setAttribute("aria-valuetext", words);
    part("toggle").textContent = position < stopAt ? "Pause" : "Play";
  }

  function tick(now) {
    const movesPerSecond = 2 ** (part("speed").value / 10);
    const seconds = Math.min(Math.max(now - clock, 0) / 1000, 0.1); // a hidden tab gets no ticks
    position = Math.min(position + movesPerSecond * seconds, stopAt);
    clock = position < stopAt ? now : null;
    if (clock !== null) requestAnimationFrame(tick);
    draw();
  }

  function runTo(end) {
    stopAt = Math.min(end, last);
    if (clock === null) {
      clock = performance.now();
      requestAnimationFrame(tick);
    }
    draw();
  }

  function seek(to) {
    position = stopAt = Math.min(Math.max(to, 0), last);
    draw();
  }

  function follow(square) {
    const start = states[0].find((each) => trailFrom(each).at(-1) === square);
    const isFollowed = followed !== null && trailFrom(followed).at(-1) === square;
    followed = isFollowed || start === undefined ? null : start;
    draw();
  }

  const actions = {
    toggle() {
      if (position < stopAt) return seek(position);
      if (position === last) position = 0;
      runTo(last);
    },
    step() {
      if (position < stopAt && stopAt - position <= 1) position = stopAt; // no press is lost
      runTo(Math.floor(position) + 1);
    },
    back: () => seek(Math.ceil(position) - 1),
    restart() {
      const wasPaused = position === stopAt && position < last;
      seek(0);
      if (!wasPaused) runTo(last);
    },
  };
  const keys = {
    " ": actions.toggle,
    ArrowRight: actions.step,
    ArrowLeft: actions.back,
    Home: () => seek(0),
    End: () => seek(last),
    b: () => part("boxed").click(),
    f() {
      const state = states[Math.floor(position)];
      follow(state[state.indexOf(trailFrom(followed).at(-1)) + 1]);
    },
  };

  for (const name in actions) part(name).onclick = actions[name];
  part("boxed").onchange = draw;
  part("scrubber").max = last;
  part("scrubber").oninput = (event) => seek(+event.target.value);
  part("scrubber").onchange = () => seek(Math.round(position)); // come to rest between moves
  part("maze").onclick = (event) => {
    const toSquares = part("maze").getScreenCTM().inverse();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toSquares);
    const isHit = (s) => Math.hypot(pointOf(s)[0] - at.x, pointOf(s)[1] - at.y) < 0.5;
    follow(states[Math.floor(position)].find(isHit));
  };
  part("player").onkeydown = (event) => {
    const action = keys[event.key] || keys[event.key.toLowerCase()];
    const isAPress = event.key === " " && event.target.matches("button, .boxed");
    const isItsOwn = isAPress || event.target === part("speed");
    if (!action || isItsOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has its own uses for these keys
    action();
  };

  const most = states[0].length, sizes = states.map((state, done) => [done, most - state.length]);
  part("chart").setAttribute("viewBox", `0 0 ${last || 1} ${most}`);
  part("chart").firstChild.setAttribute("d", `M0 ${most}L${sizes.join("L")}V${most}`);
  draw();

  // Play when it first comes into view, unless the reader has begun or prefers things still.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    if (!matchMedia("(prefers-reduced-motion)").matches) runTo(last);
  }, { threshold: 0.5 });
  watcher.observe(place);
  for (const use of ["keydown", "pointerdown"]) root.addEventListener(use, () => watcher.disconnect(), true);
}
