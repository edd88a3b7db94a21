// One player: it plays the plan's track, or in Try it a track of the reader's own.
function startPlayer(place, plan) {
  if (place.shadowRoot) return;
  const root = place.attachShadow({ mode: "open" }); // keeps its styles and the page's apart
  root.innerHTML = plan.html;
  const part = (name) => root.querySelector("." + name);
  const board = makeBoard(part("maze"), plan);
  const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

  function extend(track, move, given) {
    const next = given || track.states.at(-1).map((square) => plan.after[move][square]);
    track.moves.push(move);
    track.states.push([...new Set(next)]);
  }
  const newTrack = () => ({ moves: [], states: [plan.given[0]] });
  const planned = newTrack();
  plan.moves.forEach((move, done) => extend(planned, move, plan.given[done + 1]));
  let track = planned, position = 0, stopAt = 0, clock = null;
  const last = () => track.moves.length;
  const isTrying = () => track !== planned;
  const isGoal = (state) => state.length === 1 && (plan.goal === null || state[0] === plan.goal);

  function boxEstimate(state) {
    const points = state.map((square) => plan.centres[square]);
    const [left, right, top, foot] = boundsOf(points), goal = plan.centres[plan.goal];
    const trips = goal ? points.map(([x, y]) => Math.abs(x - goal[0]) + Math.abs(y - goal[1])) : [];
    return Math.max(0, right - left + foot - top, ...trips);
  }

  function comparison(count) {
    const extra = count - planned.moves.length, done = `Done in ${counted(count, "move")}`;
    if (!isGoal(planned.states.at(-1))) return `${done}.`;
    const rival = plan.isShortest ? "the shortest plan" : "the plan shown";
    if (!extra) return `${done}: as few as ${rival}!`;
    return `${done}: ${Math.abs(extra)} ${extra > 0 ? "more" : "fewer"} than ${rival}.`;
  }

  function inWords(step) {
    const state = track.states[step], left = `${counted(state.length, "square")} left.`;
    if (isTrying()) {
      return isGoal(state) ? comparison(step) : `Your moves: ${step}. ${left} Box h: ${boxEstimate(state)}.`;
    }
    const move = track.moves[step - 1] || "no move explains this step";
    const words = `${step ? `Move ${step} of ${last()}: ${move}` : "Start"}. ${left}`;
    if (!part("boxed").checked) return words;
    const h = plan.estimates.length ? `h: ${plan.estimates[step]}` : `Box h: ${boxEstimate(state)}`;
    return `${words} ${h}. Moves left: ${last() - step}.`;
  }

  function draw() {
    const words = inWords(Math.ceil(position)); // the move that is under way
    board.draw(track, position, part("boxed").checked);
    part("status").textContent = words;
    if (part("spoken").textContent !== words) part("spoken").textContent = words; // once a move
    part("scrubber").value = position;
    part("scrubber").setAttribute("aria-valuetext", words);
    part("toggle").textContent = position < stopAt ? "Pause" : "Play";
  }

  function tick(now) {
    const movesPerSecond = isTrying() ? 6 : 2 ** (part("speed").value / 10);
    const seconds = Math.min(Math.max(now - clock, 0) / 1000, 0.1); // a hidden tab gets no ticks
    position = Math.min(position + movesPerSecond * seconds, stopAt);
    clock = position < stopAt ? now : null;
    if (clock !== null) requestAnimationFrame(tick);
    draw();
  }

  function runTo(end) {
    stopAt = Math.min(end, last());
    if (clock === null) {
      clock = performance.now();
      requestAnimationFrame(tick);
    }
    draw();
  }

  function seek(to) {
    position = stopAt = Math.min(Math.max(to, 0), last());
    draw();
  }

  function drive(move) {
    if (!isTrying() || isGoal(track.states.at(-1))) return;
    position = last() + 0.001; // any earlier move is over, and this one has begun
    extend(track, move);
    runTo(last());
  }

  function takeBack(keep) {
    track.moves.length = Math.max(keep, 0);
    track.states.length = last() + 1;
    seek(last());
  }

  const actions = {
    toggle() {
      if (position < stopAt) return seek(position);
      if (position === last()) position = 0;
      runTo(last());
    },
    step() {
      if (position < stopAt && stopAt - position <= 1) position = stopAt; // no press is lost
      runTo(Math.floor(position) + 1);
    },
    back: () => seek(Math.ceil(position) - 1),
    restart() {
      const wasPaused = position === stopAt && position < last();
      seek(0);
      if (!wasPaused) runTo(last());
    },
    mode() {
      track = isTrying() ? planned : newTrack();
      part("player").classList.toggle("trying", isTrying());
      part("mode").textContent = isTrying() ? "Watch" : "Try it";
      part("player").focus({ preventScroll: true });
      seek(0);
    },
    undo: () => takeBack(last() - 1),
    again: () => takeBack(0),
  };
  for (const move in plan.compass) actions[move] = () => drive(move);
  for (const name in actions) part(name).onclick = actions[name];

  const alwaysKeys = { b: () => part("boxed").click(), f: board.followNext, t: actions.mode };
  const watchKeys = {
    ...alwaysKeys, " ": actions.toggle, arrowright: actions.step, arrowleft: actions.back,
    home: () => seek(0), end: () => seek(last()),
  };
  const tryKeys = {
    ...alwaysKeys, backspace: actions.undo, home: actions.again,
    arrowup: actions.north, arrowright: actions.east, arrowdown: actions.south, arrowleft: actions.west,
  };

  function actionFor(event) {
    const target = root.activeElement;
    if (!target || !event.key || event.ctrlKey || event.metaKey || event.altKey) return undefined;
    if (target === part("speed") || (event.key === " " && target.matches("button, .boxed"))) return undefined;
    return (isTrying() ? tryKeys : watchKeys)[event.key.toLowerCase()];
  }

  part("player").onkeydown = (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has its own uses for these keys
    action();
  };
  // A control that the mouse has used would keep space and the arrows for itself.
  part("player").onclick = (event) => {
    if (event.detail) setTimeout(() => part("player").focus({ preventScroll: true }));
  };
  part("boxed").onchange = draw;
  part("scrubber").max = last();
  part("scrubber").oninput = (event) => seek(+event.target.value);
  part("scrubber").onchange = () => seek(Math.round(position)); // come to rest between moves

  let pressed = null;
  part("maze").onpointerdown = (event) => {
    pressed = event;
    part("maze").setPointerCapture(event.pointerId);
  };
  part("maze").onpointerup = (event) => {
    if (!pressed) return;
    const dx = event.clientX - pressed.clientX, dy = event.clientY - pressed.clientY;
    if (Math.hypot(dx, dy) < 20) board.followNearest(event);
    else if (Math.abs(dx) > Math.abs(dy)) drive(dx > 0 ? "east" : "west");
    else drive(dy > 0 ? "south" : "north");
    pressed = null;
  };

  const most = plan.given[0].length, sizes = planned.states.map((state, done) => [done, most - state.length]);
  part("chart").setAttribute("viewBox", `0 0 ${last()} ${most}`);
  part("chart").firstChild.setAttribute("d", `M0 ${most}L${sizes.join("L")}V${most}`);
  for (const words of root.querySelectorAll(".about-goal")) words.hidden = plan.goal === null;
  draw();

  if (plan.inNotebook) {
    part("title").textContent = plan.title;
    place.classList.add("blind-robot"); // the output before it is the still, which it replaces
    place.innerHTML = "<style>.jp-OutputArea-child:has(+ * .blind-robot) { display: none }</style>";
    // JupyterLab sees each key before we do, and is to pass over ours, and stray letters: d d deletes a cell.
    const isOurs = (event) => Boolean(actionFor(event)) || (event.key?.length === 1 && !event.ctrlKey && !event.metaKey);
    const claim = (event) => place.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
    place.addEventListener("focusin", () => addEventListener("keydown", claim, true));
    place.addEventListener("focusout", () => removeEventListener("keydown", claim, true));
  }

  // Play when it first comes into view, unless the reader has begun or prefers things still.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    if (!matchMedia("(prefers-reduced-motion)").matches) runTo(last());
  }, { threshold: 0.5 });
  watcher.observe(part("maze"));
  for (const use of ["keydown", "pointerdown"]) root.addEventListener(use, () => watcher.disconnect(), true);
}
