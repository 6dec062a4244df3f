// Drawing one run's heap. An object keeps its element from step to step, so that the style sheet can glide it.
/* global shape, placeRoots, placeSpaces, edgePath, ageOf, lockOf */
/* exported HeapDrawing */

const FATE_TAGS = /** @type {Record<string, string>} */ ({
    unswept: "dead", soft: "softly held", weak: "weakly held", final: "finalizable", phantom: "phantom",
});
const REFERENT_OFFSET = "8";

/** @param {string} text @param {number} length */
function clipped(text, length) {
    const characters = [...text];
    return characters.length > length ? characters.slice(0, length - 1).join("") + "…" : text;
}

/** @param {Box} box @param {number[]} mix @param {string[]} classes */
function mixShapes(box, mix, classes) {
    const total = mix.reduce((sum, bytes) => sum + bytes) || 1;
    let x = box.x;
    return [...mix.map((bytes, index) => {
        const width = box.width * bytes / total;
        x += width;
        return shape("rect", {...box, x: x - width, width, class: classes[index]});
    }), shape("rect", {...box, class: "outline"})];
}

/** The bar above the cells is to scale.
 * @param {PlacedSpace} placed @param {number} view @param {number} pixelsPerByte @param {number} width */
function spaceShape({space, y, boxes}, view, pixelsPerByte, width) {
    const look = space.looks[view], barWidth = Math.max(space.bytes * pixelsPerByte, 2);
    return shape("g", {class: "space"},
        shape("text", {x: width - 2, y: y + 25, class: "end"}, shape("tspan", {class: "strong"}, look.name),
            shape("tspan", {dx: 8, class: "small"}, look.about)),
        ...mixShapes({x: 2, y: y + 19, width: barWidth, height: 7}, look.mix, ["used", "free", "reserve"]),
        ...boxes.flatMap((box, index) => [
            ...mixShapes(box, look.cells[index], ["other", "free", "reserve"]),
            shape("text", {x: box.x + box.width / 2, y: box.y + 29, class: "middle small"}, space.cells[index].size),
        ]));
}

/** @param {Box} box @param {string} kind @param {string} first @param {string} second @param {string} title */
function labelShape(box, kind, first, second, title) {
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    return shape("g", {class: kind}, shape("title", {}, title), shape("rect", {...box, rx: 5}),
        shape("text", {x, y: y - 2, class: "middle"}, clipped(first, 14)),
        shape("text", {x, y: y + 12, class: "middle small"}, clipped(second, 21)));
}

/** The one or two things most worth knowing.
 * @param {ObjectState} state */
function tagOf(state) {
    const number = state.count !== undefined ? `count ${state.count}` : ageOf(state) ? `age ${ageOf(state)}` : "";
    const fate = state.fate ? FATE_TAGS[state.fate] || state.fate : "";
    if (state.count !== undefined)
        return state.fate === "leaked" ? `${number}, leak` : number;
    return fate || (state.dirty ? "dirty card" : lockOf(state) !== "free" ? `${lockOf(state)} lock` : number);
}

class HeapDrawing {
    /** @param {Element} svg @param {Run} run @param {number} width @param {(id: number) => void} choose */
    constructor(svg, run, width, choose) {
        this.svg = svg;
        this.run = run;
        this.width = width;
        this.choose = choose;
        this.layers = {ground: shape("g", {}), objects: shape("g", {}), edges: shape("g", {})};
        /** @type {Map<number, SVGElement>} */
        this.elements = new Map();
        /** The most roots in each scene: room is kept for them, so that the spaces stay put.
         * @type {number[]} */
        this.rootCounts = [];
        let count = 0;
        for (const step of run.steps) {
            count = step.roots ? step.roots.length : count;
            this.rootCounts[step.scene] = Math.max(this.rootCounts[step.scene] || 1, count);
        }
        svg.append(...Object.values(this.layers));
    }

    /** @param {Picture} picture @param {number} chosen */
    draw(picture, chosen) {
        const {step} = picture, scene = this.run.scenes[step.scene];
        const rootBoxes = placeRoots(this.rootCounts[step.scene], this.width), lowest = rootBoxes[rootBoxes.length - 1];
        const places = placeSpaces(scene, lowest.y + lowest.height + 8, this.width);
        const pixelsPerByte = 0.3 * this.width / Math.max(...scene.spaces.map(space => space.bytes));
        this.svg.setAttribute("viewBox", `0 0 ${this.width} ${places.height}`);
        this.layers.ground.replaceChildren(
            ...places.spaces.map(placed => spaceShape(placed, step.view, pixelsPerByte, this.width)),
            ...picture.roots.map((root, at) => labelShape(rootBoxes[at], "root", root.name, root.place, root.title)),
            shape("text", {x: 2, y: places.height - 4, class: "small"},
                scene.hidden_spaces ? `${scene.hidden_spaces} more spaces hold none of these objects. ` : "",
                picture.hiddenRoots ? `${picture.hiddenRoots} more roots are not drawn: choose fewer --classes.` : ""));
        this.drawObjects(picture, places, chosen);
        this.drawEdges(picture, places, rootBoxes);
    }

    /** @param {number} id */
    elementOf(id) {
        let element = this.elements.get(id);
        if (element === undefined) {
            element = shape("g", {"tabindex": 0, "role": "button", "aria-label": this.run.objects[id].name});
            element.addEventListener("click", () => this.choose(id));
            element.addEventListener("keydown", event => event.key === "Enter" && this.choose(id));
            this.elements.set(id, element);
            this.layers.objects.append(element);
        }
        return element;
    }

    /** @param {Picture} picture @param {Places} places @param {number} chosen */
    drawObjects(picture, places, chosen) {
        for (const [id, element] of this.elements)
            if (!picture.objects.has(id) && this.elements.delete(id))
                element.remove();
        for (const [id, state] of picture.objects) {
            const about = this.run.objects[id], box = places.boxAt(state.address, about.bytes), x = box.width / 2;
            const element = this.elementOf(id), isFocus = picture.step.focus.includes(id);
            const name = clipped(about.lines[0].replace(/(?<=.)Reference$/, "Ref"), 13);
            const fontSize = Math.min(14, 120 / name.length);
            const classes = ["object", state.colour, state.fate, isFocus && "focus", id === chosen && "chosen"];
            element.setAttribute("class", classes.filter(Boolean).join(" "));
            element.style.transform = `translate(${box.x}px, ${box.y}px)`;
            element.replaceChildren(
                shape("title", {}, about.class),
                shape("rect", {x: 2, width: box.width - 4, height: box.height, rx: 5}),
                shape("text", {x, y: 16, class: "middle strong", style: `font-size: ${fontSize}px`}, name),
                shape("text", {x, y: 30, class: "middle small"}, clipped(about.lines[1], 14)),
                shape("text", {x, y: 44, class: "middle small tag"}, tagOf(state)));
            if (state.ghost)
                this.layers.ground.append(labelShape(places.boxAt(state.ghost, about.bytes), "ghost", about.name,
                    "forwarded", "The original, which holds the copy's address"));
            if (id === picture.step.focus[0])
                this.reveal(box, places.height);
        }
    }

    /** Scrolls a tall heap to the box.
     * @param {Box} box @param {number} height */
    reveal(box, height) {
        const frame = /** @type {HTMLElement} */ (this.svg.parentElement), scale = frame.scrollHeight / height;
        if (box.y * scale < frame.scrollTop || (box.y + box.height) * scale > frame.scrollTop + frame.clientHeight)
            frame.scrollTop = box.y * scale - frame.clientHeight / 2;
    }

    /** An edge to a copied object points to the original until its own slot is updated.
     * @param {Picture} picture @param {Places} places @param {Box[]} rootBoxes */
    drawEdges(picture, places, rootBoxes) {
        /** @type {SVGElement[]} */
        const edges = [];
        /** @param {Box} from @param {number} id @param {string} key @param {string} kind */
        const add = (from, id, key, kind) => {
            const target = picture.objects.get(id);
            if (target === undefined)
                return;
            const isUpdated = (target.updated || []).some(slot =>
                slot === key || (slot === "roots" && kind === "from-root"));
            const isStale = target.ghost && kind !== "forwarding" && !isUpdated;
            const to = places.boxAt(isStale ? Number(target.ghost) : target.address, this.run.objects[id].bytes);
            edges.push(shape("path", {d: edgePath(from, to), class: `edge ${kind}`}));
        };
        picture.roots.forEach((root, index) => add(rootBoxes[index], root.to, root.key, "from-root"));
        for (const [id, state] of picture.objects) {
            const about = this.run.objects[id];
            for (const [offset, value] of Object.entries(state.values))
                if (typeof value === "number" && state.fate !== "unswept")
                    add(places.boxAt(state.address, about.bytes), value, `${id}:${offset}`,
                        about.reference !== "strong" && offset === REFERENT_OFFSET ? "weak" : "");
            if (state.ghost)
                add(places.boxAt(state.ghost, about.bytes), id, "", "forwarding");
        }
        this.layers.edges.replaceChildren(...edges);
    }
}
