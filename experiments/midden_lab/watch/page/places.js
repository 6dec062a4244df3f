// Where things go: the roots at the top, and under them each space as rows of cells.
/* exported placeRoots, placeSpaces, chooseWidth, edgePath */

const CELL = {width: 92, height: 50, gapWidth: 50, rowPitch: 82};
const ROOT = {width: 128, height: 34, pitch: 136, rowPitch: 42};
const SPACE = {headHeight: 32, footHeight: 12};
/** For one run and for two: the widths that a drawing may have. */
const WIDTHS = [[640, 760, 880, 1000], [380, 476, 600]];
const LEAST_SCALE = 0.85;

/** @param {number} count @param {number} width @returns {Box[]} */
function placeRoots(count, width) {
    const perRow = Math.floor(width / ROOT.pitch);
    return Array.from({length: count}, (_, index) => ({
        x: 2 + index % perRow * ROOT.pitch, y: 2 + Math.floor(index / perRow) * ROOT.rowPitch,
        width: ROOT.width, height: ROOT.height,
    }));
}

/** The last gap of a space takes the rest of its row.
 * @param {Cell[]} cells @param {number} y @param {number} width */
function placeCells(cells, y, width) {
    let x = 2;
    return cells.map((cell, index) => {
        let cellWidth = cell.is_gap ? CELL.gapWidth : CELL.width;
        if (x + cellWidth > width - 2)
            [x, y] = [2, y + CELL.rowPitch];
        if (cell.is_gap && index === cells.length - 1)
            cellWidth = width - 2 - x;
        x += cellWidth;
        return {x: x - cellWidth, y, width: cellWidth, height: CELL.height};
    });
}

/** @param {Scene} scene @param {number} top @param {number} width @returns {Places} */
function placeSpaces(scene, top, width) {
    /** @type {Map<number, {placed: PlacedSpace, index: number}>} */
    const byAddress = new Map();
    const spaces = scene.spaces.map(space => {
        const placed = {space, y: top, boxes: placeCells(space.cells, top + SPACE.headHeight, width)};
        space.cells.forEach((cell, index) => cell.is_gap || byAddress.set(cell.start, {placed, index}));
        top = placed.boxes[placed.boxes.length - 1].y + CELL.height + SPACE.footHeight;
        return placed;
    });
    /** An object covers every cell that starts inside it, to the end of the row.
     * @type {Places["boxAt"]} */
    const boxAt = (address, bytes) => {
        const {placed, index} = /** @type {{placed: PlacedSpace, index: number}} */ (byAddress.get(address));
        const box = {...placed.boxes[index]}, cells = placed.space.cells;
        for (let next = index + 1; next < cells.length && cells[next].start < address + bytes; next++)
            box.width += placed.boxes[next].y === box.y ? placed.boxes[next].width : 0;
        return box;
    };
    return {spaces, height: top + 22, boxAt};
}

/** A drawing is stretched to its frame, so a small heap is drawn large: in the least width in which all of it fits.
 * A large one is not shrunk until it cannot be read, but takes more rows.
 * @param {Run[]} runs @param {number} frameWidth @param {number} frameHeight */
function chooseWidth(runs, frameWidth, frameHeight) {
    const widths = WIDTHS[runs.length - 1].filter((width, index) => index === 0 || frameWidth / width >= LEAST_SCALE);
    const widest = widths[widths.length - 1], aspect = frameHeight / frameWidth;
    /** @param {number} width */
    const heightAt = width =>
        Math.max(...runs.flatMap(run => run.scenes.map(scene => placeSpaces(scene, ROOT.rowPitch, width).height)));
    return widths.find(width => heightAt(width) <= Math.min(heightAt(widest), aspect * width)) || widest;
}

/** Within a row, an edge to the right hangs below and one to the left arches above.
 * @param {Box} from @param {Box} to */
function edgePath(from, to) {
    const x1 = from.x + from.width * 0.62, x2 = to.x + to.width * 0.38;
    if (from.y === to.y) {
        const y = to.x > from.x ? from.y + from.height : from.y;
        const bend = (to.x > from.x ? 1 : -1) * Math.min(20 + Math.abs(x2 - x1) / 22, 38);
        return `M${x1} ${y}C${x1} ${y + bend} ${x2} ${y + bend} ${x2} ${y}`;
    }
    const [y1, y2] = from.y < to.y ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
    return `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
}
