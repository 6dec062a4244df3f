// The heap at one step: all the changes up to it, applied in order. Going back is replaying fewer.
/* exported pictureAt, ageOf, lockOf */

/** @param {Run} run @param {number} index @returns {Picture} */
function pictureAt(run, index) {
    /** @type {Picture} */
    const picture = {
        step: run.steps[index], objects: new Map(), roots: [], panels: new Map(), line: 0, hiddenRoots: 0,
    };
    for (const step of run.steps.slice(0, index + 1)) {
        for (const [key, changes] of Object.entries(step.changes)) {
            const id = Number(key);
            if (changes === null)
                picture.objects.delete(id);
            else
                picture.objects.set(id, /** @type {ObjectState} */ ({...picture.objects.get(id), ...changes}));
        }
        if (step.roots) {
            picture.roots = step.roots.map(position => run.roots[position]);
            picture.hiddenRoots = step.hidden_roots || 0;
        }
        picture.line = step.line || (step.who === "collector" && !step.pause ? picture.line : 0);
        if (step.panel && step.panel.is_last && step !== picture.step)
            picture.panels.delete(step.panel.title);
        else if (step.panel)
            picture.panels.set(step.panel.title, step.panel);
    }
    return picture;
}

/** @param {ObjectState} state */
function ageOf(state) {
    return state.status >>> 6 & 15;
}

/** @param {ObjectState} state */
function lockOf(state) {
    return ["free", "light", "inflated", "?"][state.status & 3];
}
