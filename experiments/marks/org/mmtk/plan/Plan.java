package org.mmtk.plan;

import midden.Window;

/** What DaCapo's MMTkCallback looks for, by name, to mark its timed iteration. */
public final class Plan {
    private Plan() {}

    public static void harnessBegin() {
        Window.begin();
    }

    public static void harnessEnd() {
        Window.end();
    }
}
