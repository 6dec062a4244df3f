"""Expands the grammar into the body of one method, keeping track of what is in scope and of how long it may run."""

import functools
import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from . import grammar
from .grammar import NUMBERS, PRIMITIVES, REFERENCES

MAX_COST = 2500  # in statements run, for one loop body or one call
LONG_LOOP_TRIPS = 2500
FIELDS = {"int": "i i i i2 volatileInt", "long": "j j volatileLong", "float": "f", "double": "d", "byte": "b",
          "short": "s", "char": "c", "boolean": "z"}
SYMBOL = re.compile(r"\$(?:([a-z])=)?(\w+(?:\[\])?(?::\w+(?:\[\])?)*)")


@dataclass
class Method:
    name: str
    result: str
    parameters: list
    cost: float = 0


@dataclass
class Scope:
    """What holds at one point of a method."""
    readable: list = field(default_factory=list)  # (type, name)
    writable: list = field(default_factory=list)
    counters: list = field(default_factory=list)  # (name, whether it stays within most arrays)
    jumps: list = field(default_factory=list)
    trips: float = 1
    nesting: int = 0


table = functools.cache(grammar.table)


@functools.cache
def expressions_of(kind):
    own = grammar.OWN_EXPRESSIONS.get(kind) or re.sub(r"\bE\b|(?<=_)E(?=_)", kind[:-2], grammar.ARRAYS)
    text = own.strip() + (grammar.ANY_PRIMITIVE if kind in PRIMITIVES else grammar.ANY_REFERENCE)
    text = re.sub(r"(?<!~)\bT\b", kind, text).replace("BOX", "Integer" if kind == "int" else "Long")
    return table(re.sub(r"\n\s*\n", "\n", text))


class Writer:
    def __init__(self, random, method, callees, statement_count, may_dispatch):
        self.random, self.method, self.callees = random, method, callees
        self.statements_left, self.may_dispatch = statement_count, may_dispatch
        self.scope = Scope(list(method.parameters), list(method.parameters))
        self.name_count = self.depth = 0
        self.max_depth = random.choice([1, 2, 2, 3])
        self.is_transparent = random.random() < 0.5
        self.names, self.types = {}, {}  # of the template that is being expanded

    def fresh_name(self):
        self.name_count += 1
        return f"v{self.name_count}"

    @contextmanager
    def inner_scope(self, **changes):
        outer = self.scope
        self.scope = replace(outer, **{"readable": list(outer.readable), "writable": list(outer.writable), **changes})
        yield
        self.scope = outer

    def pick(self, rows):
        template = self.random.choices(*rows)[0]
        return self.pick(rows) if self.is_transparent and re.search(grammar.OPAQUE, template) else template

    def expand(self, template):
        outer = self.names, self.types
        choose = self.random.choice
        self.names = {}
        self.types = {"T": choose(PRIMITIVES), "N": choose(NUMBERS), "M": choose(NUMBERS), "W": choose(["int", "long"])}
        with self.inner_scope():
            text = self.expand_part(template)
        self.names, self.types = outer
        return text

    def expand_part(self, template):
        """With the names and types of the template that it is part of."""
        template = re.sub(r"#\(((?:[^()]|\(\))*)\)", lambda words: self.random.choice(words[1].split()), template)
        template = re.sub(r"~([TNMW])", lambda letter: self.types[letter[1]], template)
        template = re.sub(r"@(\w)", lambda letter: self.name(letter[1]), template)
        repeats = {}

        def substitute(symbol):
            repeats[symbol[1]] = repeats.get(symbol[2]) or self.symbol(*symbol[2].split(":"))
            return repeats[symbol[1]]
        return SYMBOL.sub(substitute, template)

    def name(self, letter):
        return self.names.get(letter) or self.names.setdefault(letter, self.fresh_name())

    def symbol(self, name, *arguments):
        if name == "dispatch" and not (self.may_dispatch and self.can_afford(30)):
            return self.expression("int")
        if name in grammar.PARTS:
            return self.expand_part(self.pick(table(grammar.PARTS[name])))
        if name in grammar.OWN_EXPRESSIONS or name.endswith("[]"):
            return self.expression(name)
        return getattr(self, name)(*arguments)

    def can_afford(self, cost):
        if self.scope.trips * cost > MAX_COST * (20 if self.scope.trips >= LONG_LOOP_TRIPS else 1):
            return False
        self.method.cost += self.scope.trips * cost
        return True

    # Expressions

    def expression(self, kind):
        if self.is_transparent and kind == "String":
            return self.leaf(kind)
        if self.depth >= self.max_depth or self.random.random() < (0.25 if kind in PRIMITIVES else 0.6):
            if kind == "boolean" and self.random.random() < 0.7:
                return f"({self.local('int')} {self.random.choice(['<', '>=', '!='])} {self.leaf('int')})"
            return self.leaf(kind)
        self.depth += 1
        text = self.expand(self.pick(expressions_of(kind)))
        self.depth -= 1
        return text

    def leaf(self, kind):
        return self.const(kind) if kind in PRIMITIVES and self.random.random() < 0.2 else self.local(kind)

    def const(self, kind):
        if kind.endswith("[]"):
            return "TABLE" if kind == "int[]" and self.random.random() < 0.5 else f"{kind[:-2]}_array"
        return f"({self.random.choice(grammar.CONSTANTS[kind].split())})"

    def recent(self, variables, kind):
        names = [name for its_kind, name in variables if its_kind == kind]
        return self.random.choice(names[-2:] if self.random.random() < 0.4 else names) if names else None

    def local(self, kind):
        if name := self.recent(self.scope.readable, kind):
            return name
        return f"static_{kind}" if kind in PRIMITIVES else f"(({kind}) {self.const(kind)})"

    def writable(self, kind):
        return self.recent(self.scope.writable, kind) or f"static_{kind}"

    def field(self, kind):
        return f"{self.expression('Cell')}.{self.pick((FIELDS[kind].split(),))}"

    def element(self, kind):
        return f"({self.expression(kind + '[]')})[{self.symbol('index')}]"

    def long_array(self, kind):
        return f"({kind}[]) stretched({kind}_array, {self.name('n')})"

    def place(self, kind):
        return self.random.choices([self.writable, self.field, self.element, "static_{}".format], [6, 3, 3, 1])[0](kind)

    def counter(self):
        return self.random.choice(self.scope.counters)[0] if self.scope.counters else self.local("int")

    def subscript(self):
        name, is_small = self.random.choice(self.scope.counters or [(self.local("int"), False)])
        if not is_small:
            return f"{name} & 7"
        return name + self.random.choices(["", " + 1", " - 1", " >> 1", " + start"], [30, 1, 0.5, 3, 3])[0]

    def call(self, kind):
        callees = [callee for callee in self.callees if callee.result == kind]
        if not callees or not self.can_afford((callee := self.random.choice(callees)).cost):
            return self.local(kind)
        return f"{callee.name}({', '.join(self.expression(its_kind) for its_kind, _ in callee.parameters)})"

    # Statements

    def any_type(self):
        further = ["Shape", "Op"] if self.may_dispatch else []
        return self.random.choice([*PRIMITIVES, *REFERENCES, *further, self.random.choice(PRIMITIVES) + "[]"])

    def new(self, kind, letter):
        self.scope.readable.append((kind, self.name(letter)))
        return ""

    def declare(self, kind):
        variable, value = (kind, self.fresh_name()), self.expression(kind)
        self.scope.readable.append(variable)
        self.scope.writable.append(variable)
        return f"{kind} {variable[1]} = {value};"

    def assignment(self):
        kind, name = self.random.choice(self.scope.writable or [("int", "static_int")])
        return f"{name} = {self.expression(kind)};"

    def statement(self):
        self.statements_left -= 1
        self.method.cost += self.scope.trips
        is_compound = self.statements_left > 0 and self.scope.nesting < 4 and self.random.random() < 0.4
        template = self.pick(table(grammar.COMPOUND_STATEMENTS if is_compound else grammar.SIMPLE_STATEMENTS))
        return self.declare(self.any_type()) if template == "$declaration" else self.expand(template)

    def block(self, **changes):
        with self.inner_scope(nesting=self.scope.nesting + 1, **changes):
            count = self.random.choice([1, 1, 2, 3, 4]) if self.statements_left > 0 else 1
            return "\n".join(["{", *(self.statement() for _ in range(count)), "}"])

    def loop(self):
        if self.scope.trips * 24 > MAX_COST and self.scope.trips != LONG_LOOP_TRIPS:
            return self.block()
        return self.labelled_loop(self.pick(table(grammar.LOOPS)))

    def labelled_loop(self, template):
        template = re.sub(r"\b(for|do|while) (?=.*\$body)", r"@L: \1 ", template, count=1)
        self.method.cost += self.scope.trips * 24
        return "{\n" + self.expand(template) + "\n}"

    def body(self, trips):
        scope, counter, label = self.scope, self.name("i"), self.name("L")
        return self.block(trips=scope.trips * int(trips), readable=[*scope.readable, ("int", counter)],
                          counters=[*scope.counters, (counter, "a" in self.names or int(trips) < 4)],
                          jumps=[*scope.jumps, f"break {label};", f"continue {label};"])

    def jump(self):
        return self.random.choice(self.scope.jumps) if self.scope.jumps else self.assignment()

    def exit(self):
        is_early = not self.scope.jumps and self.statements_left > 5
        return self.assignment() if is_early else f"return {self.expression(self.method.result)};"

    def switch(self):
        key, choices = self.random.choice([
            ("$int & 7", range(9)), ("$int % 5", range(-4, 5)), ("$counter", range(-1, 9)), ("$byte", range(-3, 4)),
            ("$int", [-2**31, -2**31 + 1, -129, -1, 0, 1, 7, 1000, 65536, 2**31 - 2, 2**31 - 1]),
            ("$int | 0x7ffffff8", range(2**31 - 8, 2**31)), ("$int & 0x80000007", range(-2**31, -2**31 + 8))])
        labels = [f"case {case}:" for case in self.random.sample(choices, self.random.randint(1, 6))] + ["default:"]
        self.random.shuffle(labels)
        arms = [label + self.random.choice(["", " $block", " $block break;", " $block break;"]) for label in labels]
        return self.expand("\n".join([f"switch ({key}) {{", *arms, "}"]))

    def closure(self):
        """A lambda that captures values, but calls no other, so that it cannot recurse."""
        if not self.may_dispatch:
            return self.block()
        captured = [(kind, self.fresh_name()) for kind in self.random.sample([*PRIMITIVES, "Cell", "int[]"], 2)]
        lines = [f"{kind} {name} = {self.expression(kind)};" for kind, name in captured]
        parameter, operation = self.fresh_name(), self.fresh_name()
        callees, self.callees, self.may_dispatch = self.callees, [], False
        with self.inner_scope(readable=[*captured, ("int", parameter)], writable=[], counters=[]):
            lines.append(f"Op {operation} = {parameter} -> {self.expression('int')} + {parameter};")
        self.callees, self.may_dispatch = callees, True
        self.scope.readable.append(("Op", operation))
        return "\n".join(["{", *lines, self.block(), self.expand(f"$place:int += {operation}.apply($int);"), "}"])

    def whole_body(self, local_count, has_long_loop=False):
        lines = [self.declare(self.any_type()) for _ in range(local_count)]
        if has_long_loop:
            lines.append(self.labelled_loop(f"for (int @i = 0; @i < {LONG_LOOP_TRIPS}; @i++) {{ turn = @i % 61; "
                                            f"phase = @i / 900; try $body:{LONG_LOOP_TRIPS} "
                                            "catch (RuntimeException @e) { note(1); } }"))
        elif local_count:
            lines.append(self.expand("$vectors"))
        while self.statements_left > 0:
            lines.append(self.statement())
        # Some locals are left to die early.
        lines += [f"note({name});" for _, name in self.scope.writable if local_count and self.random.random() < 0.7]
        return [*lines, f"return {self.expression(self.method.result)};"]
