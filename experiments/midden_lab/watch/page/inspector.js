// One object in full: its header's bits, its fields and padding, where it was allocated, and why it is alive.
/* global html, table, prose, ageOf, lockOf */
/* exported inspect */

const HEADER_BYTES = 8;
const FATES = /** @type {Record<string, string>} */ ({
    unreachable: "No root leads to it, so it is garbage.",
    leaked: "No root leads to it, but the collector will never free it: it has leaked.",
    floating: "No root leads to it, but the last collection kept it: it is floating garbage.",
    unswept: "The collector has found it dead. It waits for the sweep.",
});

/** @param {number} value @param {number} width */
function bits(value, width) {
    return value.toString(2).padStart(width, "0");
}

/** @param {ObjectState} state */
function headerRows(state) {
    const holdsCount = state.count === 0 || (state.count !== undefined && ageOf(state) > 0); // Or a side table does.
    return [
        ["class", bits(state.status >>> 10, 22), `index ${state.status >>> 10}`],
        [holdsCount ? "count" : "age", bits(ageOf(state), 4), String(ageOf(state))],
        ["collector", bits(state.status >>> 2 & 15, 4), ""],
        ["lock", bits(state.status & 3, 2), lockOf(state)],
        ["hash", `0x${state.hash.toString(16).padStart(8, "0")}`, state.hash ? "" : "not asked for"],
    ];
}

/** @param {Run} run @param {About} about @param {ObjectState} state */
function fieldRows(run, about, state) {
    const [length, base, elementBytes] = about.elements || [0, 0, 0];
    const fields = !about.elements ? about.fields : [
        {name: "length", type: "int", offset: HEADER_BYTES, bytes: 4},
        ...Object.keys(state.values).map(Number).map(offset =>
            ({name: `[${(offset - base) / elementBytes}]`, type: "", offset, bytes: elementBytes})),
    ];
    const rows = [["0 to 7", "header", ""]];
    let end = HEADER_BYTES;
    /** @param {number} offset @param {string} name @param {string} value */
    const addUpTo = (offset, name, value = "") => {
        if (offset > end)
            rows.push([offset - end > 1 ? `${end} to ${offset - 1}` : String(end), name, value]);
        end = Math.max(end, offset);
    };
    for (const field of fields) {
        const value = about.elements && field.offset === HEADER_BYTES ? String(length) : state.values[field.offset];
        addUpTo(field.offset, about.elements && end >= base ? "more elements" : "padding");
        addUpTo(field.offset + field.bytes, `${field.type.replace(/^.*[.$]/, "")} ${field.name}`,
            typeof value === "number" ? `→ ${run.objects[value].name}` : value);
    }
    addUpTo(base, "padding");
    addUpTo(base + length * elementBytes, "more elements");
    addUpTo(about.bytes, "padding");
    return rows;
}

/** The path that the VM found at its latest view, from the root down.
 * @param {Run} run @param {Picture} picture
 * @param {number} id */
function pathFromView(run, picture, id) {
    const path = [];
    for (let state = picture.objects.get(id); state && state.why; state = picture.objects.get(id)) {
        path.unshift(...[...state.why.through].reverse(), run.objects[id].name);
        id = state.why.holder;
        if (id === 0)
            return [state.why.root || "one of the VM's own roots", ...path];
    }
    return null;
}

/** A shortest path along the strong edges that are drawn.
 * @param {Run} run @param {Picture} picture @param {number} id */
function pathInPicture(run, picture, id) {
    const paths = new Map(picture.roots.map(root => [root.to, [root.title, run.objects[root.to].name]]));
    for (const [holder, path] of paths) {
        const state = picture.objects.get(holder);
        for (const value of state && run.objects[holder].reference === "strong" ? Object.values(state.values) : [])
            if (typeof value === "number" && !paths.has(value))
                paths.set(value, [...path, run.objects[value].name]);
    }
    return paths.get(id);
}

/** @param {Run} run @param {Picture} picture @param {number} id @param {ObjectState} state */
function whyAlive(run, picture, id, state) {
    if (state.fate && state.fate in FATES)
        return [html("p", FATES[state.fate])];
    const drawn = pathInPicture(run, picture, id), path = drawn || pathFromView(run, picture, id);
    if (!path)
        return [html("p", "No named root is known to lead to it yet. The VM looks again at the next pause.")];
    const strength = state.why && state.why.strength !== "strong" ? `, through a ${state.why.strength} reference` : "";
    return [html("p", drawn ? "It is reached from:" : `At the last pause it was reached${strength}, from:`),
        html("ol", ...path.map(name => html("li", ...prose(name))))];
}

/** @param {Run} run @param {Picture} picture @param {number} id @returns {HTMLElement[]} */
function inspect(run, picture, id) {
    const about = run.objects[id], state = picture.objects.get(id);
    if (about === undefined)
        return [html("p", "Click an object to see its header, its fields, and why it is alive.")];
    if (state === undefined)
        return [html("h2", about.name), html("p", "It is not in the heap at this step.")];
    return [
        html("h2", about.name), html("p", `${about.class}, ${about.bytes} bytes at 0x${state.address.toString(16)}`),
        html("p", about.site ? `Allocated at ${about.site}` : "Allocated inside the JDK, or before it was watched"),
        html("h3", "Header"), table(headerRows(state)),
        html("h3", "Bytes"), table(fieldRows(run, about, state)),
        html("h3", "Why it is alive"), ...whyAlive(run, picture, id, state),
    ];
}
