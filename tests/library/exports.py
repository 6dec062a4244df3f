"""Checks that libjvm.so exports all that the JDK's libraries import from it: one gap stops a library from loading.

    exports.py LIBJVM JDK
"""

import re
import subprocess
import sys
from pathlib import Path


def vm_symbols(which, *libraries):
    listing = subprocess.run(["nm", "--dynamic", which, *libraries], check=True, capture_output=True, text=True).stdout
    return set(re.findall(r" ((?:JVM|JNI|jio)_\w+)@+SUNWprivate_1\.1$", listing, re.MULTILINE))


imported = vm_symbols("--undefined-only", *Path(sys.argv[2], "lib").glob("*.so"))
assert "JVM_GC" in imported, "found none of the JDK's libraries"
looked_up_by_the_launcher = {"JNI_CreateJavaVM", "JNI_GetDefaultJavaVMInitArgs", "JNI_GetCreatedJavaVMs"}
missing = (imported | looked_up_by_the_launcher) - vm_symbols("--defined-only", sys.argv[1])
assert not missing, f"libjvm.so lacks {sorted(missing)}"
