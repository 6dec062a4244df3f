// The buttons, the slider and the keys. A moment is a position of the slider: one step of each run.
/* global select, html, table, prose, pictureAt, chooseWidth, HeapDrawing, inspect */

const PLAY_INTERVAL_MS = 1100;

/** @type {PageData} */
const data = JSON.parse(select("#data").textContent || "");
const lastMoment = data.moments.length - 1;
const slider = /** @type {HTMLInputElement} */ (select("#slider"));
const pauseMenu = /** @type {HTMLSelectElement} */ (select("#pauses"));
const sections = document.querySelectorAll(".run");
const frame = select(".heap").getBoundingClientRect();
const drawnWidth = chooseWidth(data.runs, frame.width, select("main").getBoundingClientRect().bottom - frame.top);
const drawings = data.runs.map((run, index) =>
    new HeapDrawing(select("svg", sections[index]), run, drawnWidth, id => choose(index, id)));
/** @type {number[]} */
const pauseMoments = [];
let moment = 0, timer = 0, chosen = {run: 0, id: 0};

/** @param {number} at @param {number} runIndex */
function movesAt(at, runIndex) {
    return at === 0 || data.moments[at][runIndex] !== data.moments[at - 1][runIndex];
}

/** @param {number} line */
function showLine(line) {
    document.querySelectorAll("#source li").forEach((item, index) => {
        if (item.classList.toggle("current", index + 1 === line))
            item.scrollIntoView({block: "nearest"});
    });
}

function show() {
    data.runs.forEach((run, index) => {
        const picture = pictureAt(run, data.moments[moment][index]), {step} = picture, section = sections[index];
        select(".phase", section).textContent = step.phase;
        select(".sentence", section).replaceChildren(...prose(step.say));
        select(".sentence", section).className = `sentence ${step.who} ${movesAt(moment, index) ? "" : "waiting"}`;
        select(".panels", section).replaceChildren(...[...picture.panels.values()].slice(-3).map(panel =>
            html("div", html("h3", panel.title), table(panel.rows))));
        drawings[index].draw(picture, chosen.run === index ? chosen.id : 0);
        if (chosen.run === index)
            select("#inspector").replaceChildren(...inspect(run, picture, chosen.id));
        if (index === 0)
            showLine(picture.line);
    });
    slider.value = String(moment);
    select("#position").textContent = `${moment + 1} of ${lastMoment + 1}`;
}

/** A second click puts the object away.
 * @param {number} run @param {number} id */
function choose(run, id) {
    chosen = {run, id: chosen.run === run && chosen.id === id ? 0 : id};
    show();
}

/** @param {boolean} plays */
function setPlaying(plays) {
    clearInterval(timer);
    timer = plays ? setInterval(() => go(moment + 1, moment + 1 < lastMoment), PLAY_INTERVAL_MS) : 0;
    select("#play").textContent = plays ? "Pause" : "Play";
}

/** @param {number} target @param {boolean} plays */
function go(target, plays = false) {
    moment = Math.max(0, Math.min(target, lastMoment));
    setPlaying(plays);
    show();
}

/** @type {[button: string, key: string, act: () => void][]} */
const ACTIONS = [
    ["#first", "Home", () => go(0)],
    ["#back", "ArrowLeft", () => go(moment - 1)],
    ["#play", " ", () => timer ? setPlaying(false) : go(moment === lastMoment ? 0 : moment + 1, true)],
    ["#next", "ArrowRight", () => go(moment + 1)],
    ["#last", "End", () => go(lastMoment)],
    ["", "PageUp", () => go(Math.max(0, ...pauseMoments.filter(at => at < moment)))],
    ["", "PageDown", () => go(Math.min(lastMoment, ...pauseMoments.filter(at => at > moment)))],
    ["", "Escape", () => choose(0, 0)],
];

for (const [button, , act] of ACTIONS)
    if (button)
        select(button).addEventListener("click", act);
document.addEventListener("keydown", event => {
    const action = ACTIONS.find(([, key]) => key === event.key);
    const isForOther = event.target === pauseMenu || (event.key === " " && event.target === select("summary"));
    if (action && !isForOther && !event.altKey && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        action[2]();
    }
});

data.moments.forEach((steps, at) => {
    const names = data.runs.flatMap((run, index) => (movesAt(at, index) && run.steps[steps[index]].pause) || []);
    if (names.length > 0) {
        pauseMoments.push(at);
        pauseMenu.add(new Option([...new Set(names)].join(" / "), String(at)));
    }
});
pauseMenu.addEventListener("change", () => {
    go(Number(pauseMenu.value));
    pauseMenu.value = "";
    pauseMenu.blur();
});
slider.max = String(lastMoment);
slider.addEventListener("input", () => go(Number(slider.value)));
show();
