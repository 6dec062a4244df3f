// The page's data, as document.py writes it, and the shapes that the scripts pass to each other.

interface Field { name: string; type: string; offset: number; bytes: number }

/** What stays the same about an object. `elements` is an array's length, first offset and element size. */
interface About {
    name: string; lines: [string, string]; class: string; bytes: number; site: string; reference: string;
    fields: Field[]; elements: [number, number, number] | null;
}

/** The nearest drawn object or root that holds an object, and the classes of the objects between, nearest first. */
interface Why { holder: number; root: string; through: string[]; strength: string }

interface ObjectState {
    address: number; status: number; hash: number; dirty?: boolean;
    /** By offset. A number is a drawn object's id. */
    values: Record<string, number | string>;
    colour?: string; fate?: string; count?: number; why?: Why | null;
    /** Where its original lies during a copying pause, and the edges that no longer point there. */
    ghost?: number; updated?: string[];
}

interface Root { key: string; name: string; place: string; title: string; to: number }
/** A panel stays until another has its title. The last one goes at the next step. */
interface Panel { title: string; rows: string[][]; is_last?: boolean }

interface Step {
    say: string; who: string; phase: string; focus: number[]; scene: number; view: number;
    changes: Record<string, Partial<ObjectState> | null>;
    /** Positions in the run's `roots`. */
    roots?: number[]; hidden_roots?: number; panel?: Panel; pause?: string; line?: number;
}

interface Cell { start: number; end: number; is_gap: boolean; size: string }
/** A mix is the bytes that are used, free and in reserve. */
interface Look { name: string; about: string; mix: number[]; cells: number[][] }
interface Space { bytes: number; cells: Cell[]; looks: Record<number, Look> }
interface Scene { spaces: Space[]; hidden_spaces: number }

interface Run { label: string; objects: Record<number, About>; roots: Root[]; scenes: Scene[]; steps: Step[] }
interface PageData { runs: Run[]; moments: number[][] }

interface Picture {
    step: Step; objects: Map<number, ObjectState>; roots: Root[]; panels: Map<string, Panel>;
    /** Where the program is in its source, or 0 if that is not known. */
    line: number;
    hiddenRoots: number;
}
interface Box { x: number; y: number; width: number; height: number }
interface PlacedSpace { space: Space; y: number; boxes: Box[] }
interface Places { spaces: PlacedSpace[]; height: number; boxAt(address: number, bytes: number): Box }
