"""One seed's class: small methods to inline, a class hierarchy that grows, and the methods that the harness calls."""

import random

from .grammar import PRIMITIVES, REFERENCES
from .writer import Method, Writer

TEST_COUNT = 4  # as in harness/Fuzz.java; the last has the long loop

HEAD = """\
import java.lang.ref.*;
import java.util.*;
import java.util.stream.*;
public class Program{seed} extends Fuzz {{
static final int OPAQUE_INT = Integer.parseInt("{number}");
static final long OPAQUE_LONG = OPAQUE_INT * 0x10001L;
static final double OPAQUE_DOUBLE = OPAQUE_INT / 4.0;
interface Sized {{
int size(int p0) throws Throwable;
default int twice(int x) throws Throwable {{ return size(x) + size(x + 1); }}
}}
static Shape aShape() {{ return (Shape) someShape(); }}
static Shape shape = new Shape0();
@Override void adopt(Object newest) {{ shape = (Shape) newest; }}"""

# Its initialiser changes what the caller may have loaded just before.
LATE = """\
static class Late{number} {{
static int value = ++static_int + cell.i++ + int_array[0]++;
}}"""


def argument(kind):
    if kind.endswith("[]"):
        return f"some_{kind[:-2]}_array()"
    return "aShape()" if kind == "Shape" else f"some_{kind}()"


def indented(text):
    depth, lines = 0, []
    for line in text.splitlines():
        lines.append("    " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


class Program:
    def __init__(self, seed):
        self.random, self.callees = random.Random(seed), []
        self.lines = [HEAD.format(seed=seed, number=self.random.choice([0, 1, -1, 6, 32, -2**31, 2**31 - 1]))]

    def signature(self, name, kinds, further_count):
        choices = [*PRIMITIVES, *PRIMITIVES, *REFERENCES, self.random.choice(PRIMITIVES) + "[]"]
        kinds = kinds + self.random.choices(choices, k=further_count)
        self.random.shuffle(kinds)
        result = self.random.choice(["int", "int", "Cell", *choices])
        return Method(name, result, [(kind, f"p{i}") for i, kind in enumerate(kinds)])

    def define(self, modifiers, method, statement_count, local_count=0, may_dispatch=False, has_long_loop=False):
        writer = Writer(self.random, method, self.callees, statement_count, may_dispatch)
        parameters = ", ".join(" ".join(parameter) for parameter in method.parameters)
        if self.random.random() < 0.1:
            modifiers += " synchronized"
        self.lines += [f"{modifiers} {method.result} {method.name}({parameters}) throws Throwable {{",
                       *writer.whole_body(local_count, has_long_loop), "}"]

    def add_helpers(self, count, may_dispatch):
        for _ in range(count):
            method = self.signature(f"helper{len(self.callees)}", ["int"], self.random.choice([0, 1, 2, 3, 12]))
            self.define("static", method, self.random.choice([0, 1, 2, 5]), may_dispatch=may_dispatch)
            method.cost += 1
            self.callees.append(method)

    def add_shapes(self):
        """Shape0 is there from the start. The harness loads the others while compiled code runs."""
        for number in ["", 0, 1, 2, 3]:
            parent = "Shape" + self.random.choice(["", *map(str, range(number or 0))])
            self.lines.append("static abstract class Shape implements Sized {" if number == "" else
                              f"static class Shape{number} extends {parent} {{")
            for method in (Method("area", "int", [("int", "p0"), ("Cell", "p1")]),
                           Method("size", "int", [("int", "p0")])):
                if number == "" or self.random.random() < 0.5:
                    self.define("public", method, self.random.choice([0, 0, 1]))
            self.lines.append("}")

    def add_tests(self):
        calls = []
        for number in range(TEST_COUNT):
            method = self.signature(f"test{number}", ["int", "int", "long", "Cell", "int[]"], self.random.randrange(6))
            is_last = number == TEST_COUNT - 1
            self.define("static", method, 10 if is_last else self.random.choice([4, 10, 20, 40]),
                        self.random.choice([2, 5, 5, 16]), may_dispatch=True, has_long_loop=is_last)
            arguments = ", ".join(argument(kind) for kind, _ in method.parameters)
            calls.append(f"if (test == {number}) note({method.name}({arguments}));")
        self.lines += ["@Override void call(int test) throws Throwable {", *calls, "}"]


def source_of(seed):
    """The text of ProgramSEED.java."""
    program = Program(seed)
    program.lines += [LATE.format(number=number) for number in range(3)]
    program.add_helpers(3, may_dispatch=False)
    program.add_shapes()
    program.add_helpers(3, may_dispatch=True)
    program.add_tests()
    return indented("\n".join([*program.lines, "}"]))
