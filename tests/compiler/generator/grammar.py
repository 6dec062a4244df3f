"""What generated programs are made of. Each line of a table is a weight and a template, in which

    $int, $Cell, $int[]   is an expression of that type;
    $local:int            is a local variable, $place:int anything assignable, and $const:int a constant;
    $index, $rare, ...    is a line of the table of that name in PARTS, or what the Writer's method of that name gives;
    $x=...                is any of those, and also names its text, so that a later $x repeats it;
    #(a b c)              is one of those words;
    @a                    is a fresh name, the same throughout the template; $new:int:a declares it for what follows;
    ~T, ~N, ~M, ~W        is any primitive type, two numeric ones, or int or long: the same throughout the template.

The names that templates do not declare are in harness/Fuzz.java and harness/Cell.java.
"""


def table(text):
    """The templates, and their weights."""
    rows = [line.split(None, 1) for line in text.strip().splitlines()]
    return [template for _, template in rows], [float(weight) for weight, _ in rows]


NUMBERS = ["int", "int", "int", "long", "long", "float", "double", "byte", "short", "char"]
PRIMITIVES = [*NUMBERS, "boolean"]
REFERENCES = ["Cell", "Cell", "Cell", "int[]", "Cell[]", "Object", "String", "Integer", "Pair"]

# A call or an ordered access in a loop keeps most passes from changing it, so some methods leave out what matches this.
OPAQUE = ("UNSAFE|CELL_|BYTES_|String|Arrays|System|Stream|Optional|invoke|List|synchronized|clone|copy|volatile|grow|"
          "relink|Late|Reference|holdsLock|hashCode|equals|locked|descend|dispatch|Stack|getClass|Trouble")

CONSTANTS = {
    "int": "0 0 1 1 -1 2 3 4 5 7 8 10 15 16 31 32 33 63 64 100 127 128 255 256 -2 -7 -8 -128 -129 1000 32767 32768 "
           "65535 65536 0x40000000 0x55555555 0xffff0000 0x7ffffffe 0x7fffffff 0x80000000 0x80000001 OPAQUE_INT",
    "long": "0L 1L -1L 2L 3L 7L 8L 10L 32L 64L 255L -8L 1000000007L 0x7fffffffL 0x80000000L 0xffffffffL -0x80000000L "
            "-0x80000001L 0x100000000L 0x20000000000001L 0x7fffffffffffffffL 0x8000000000000000L 0x8000000000000001L "
            "0x9e3779b97f4a7c15L 0x4000000000000000L OPAQUE_LONG",
    "float": "0f -0f 1f -1f 2f 0.5f -0.5f 0.1f 2.5f 1e30f 16777216f 2147483648f -2147483648f 9.223372e18f Float.NaN "
             "Float.MIN_VALUE Float.MAX_VALUE Float.POSITIVE_INFINITY Float.NEGATIVE_INFINITY",
    "double": "0d -0d 1d -1d 2d 0.5 -0.5 0.1 1.5 2.5 1e300 0.49999999999999994 2147483647.5 -2147483649d 0x1p52 0x1p63 "
              "Double.NaN Double.MIN_VALUE Double.POSITIVE_INFINITY Double.NEGATIVE_INFINITY OPAQUE_DOUBLE",
    "byte": "(byte)0 (byte)1 (byte)-1 (byte)127 (byte)-128",
    "short": "(short)0 (short)1 (short)-1 (short)255 (short)32767 (short)-32768",
    "char": "'a' '0' (char)0 (char)255 (char)256 (char)0x8000 (char)0xffff",
    "boolean": "true false",
    "String": r'"" "a" "midden" "Aa" "BB" "\u00e9t\u00e9" "\u03b1\u03b2\u03b3" "0123456789abcdefghijklmnopqrstuvwxyz"',
    "Cell": "SHARED",
    "Object": 'SHARED TABLE "a"',
    "Integer": "Integer.valueOf(7) Integer.valueOf(1000)",
    "Pair": "ORIGIN",
    "Shape": "aShape()",
    "Op": "NEGATE",
}

INTEGER_OPERATIONS = """
    30 ($T #(+ + - - * & | ^) $T)
    12 ($T #(+ - * & | ^) $const:T)
     3 ($const:T #(+ - * & |) $T)
     3 (#(- ~) $T)
     6 ($T #(<< >> >>>) $const:int)
     3 ($T #(<< >> >>>) $int)
     6 ($T #(/ %) #(1 -1 2 -2 3 4 5 7 -7 8 10 16 -16 60 641 1000 65536 0x7fffffff 0x80000000 0x40000000))
     3 ($T #(/ %) ($T | 1))
     2 ($T #(/ %) divisor)
    .3 ($T #(/ %) $local:T)
     2 ($y=local:T == 0 ? $T : $T #(/ %) $y)
     1 ($x=local:T << $k=const:int #(| + ^) $x #(>>> >>> >>) -($k))
     1 ($x=local:T >>> $y=local:int | $x << #(32 64 0) - $y)
     1 ($x=local:T #(- ^ & | + *) $x)
     1 (($x=local:T #(+ - ^) $y=local:T) #(+ - ^) #($x $y))
     1 ($T << $k=const:int #(>> >>>) $k)
     1 ($x=local:T < 0 ? -$x : $x)
     2 ($x=local:T #(< <= > >=) $y=local:T ? $x : $y)
     3 Math.#(min max)($T, $T)
     1 Math.abs($T)
     1 Math.#(floorDiv floorMod)($T, $T | 1)
    .2 Math.#(addExact subtractExact multiplyExact)($T, $T)
     2 BOX.#(reverse reverseBytes highestOneBit lowestOneBit)($T)
     2 BOX.#(rotateLeft rotateRight)($T, $int)
     1 BOX.#(divideUnsigned remainderUnsigned)($T, $T | 1)
     2 ($place:T#(++ --))
"""

FLOATING_OPERATIONS = """
    30 ($T #(+ - * /) $T)
     8 ($T #(+ - * /) $const:T)
     3 ($const:T #(+ - * /) $T)
    .5 ((T) $int % $T)
     3 (- $T)
     2 ($x=local:T #(- / * +) $x)
     3 ($x=local:T #(< <= > >= == !=) $y=local:T ? $x : $y)
     4 Math.#(min max)($T, $T)
     3 Math.#(abs abs signum)($T)
     3 ((T) Math.#(sqrt floor ceil rint)($T))
     1 StrictMath.copySign($T, $T)
     1 Math.fma($T, $T, $T)
"""

ANY_PRIMITIVE = """
     6 ($boolean ? $T : $T)
     6 $element:T
     5 $field:T
     2 ($place:T = $T)
     6 $call:T
"""

CONVERSIONS = """
    14 ((T) $~N)
     1 ($place:T #(+= -= *=) $~N)
"""

ANY_REFERENCE = """
     3 ($boolean ? $T : $T)
    .7 ($rare ? (T) null : $T)
     2 $call:T
"""

OWN_EXPRESSIONS = {
    "int": INTEGER_OPERATIONS + CONVERSIONS + """
     8 $counter
     4 ((int) $#(byte short char))
     3 ($int & #(1 3 7 15 255 65535))
     3 ($boolean ? 1 : 0)
     3 $~T[].length
     2 Integer.#(bitCount numberOfLeadingZeros numberOfTrailingZeros signum)($int)
     2 Long.#(bitCount numberOfLeadingZeros numberOfTrailingZeros signum hashCode)($long)
     1 Integer.#(compare compareUnsigned)($int, $int)
     1 Long.#(compare compareUnsigned)($long, $long)
     1 Double.compare($double, $double)
     1 Float.floatToIntBits($float)
    .5 Math.round($float)
     2 $Cell.#(fixed peek() peek() bump() lockedBump())
     2 $Pair.#(x x hashCode)()
     3 ((int) $Integer)
     2 $String.#(length hashCode)()
     1 ($s=local:String.isEmpty() ? -1 : $s.charAt(($int & 255) % $s.length()))
    .3 ((int) $String.charAt($index))
     1 $String.#(indexOf lastIndexOf compareTo)($String)
    .7 $String.indexOf($char)
     5 $dispatch
     1 sum($int, $int, $int)
    .7 ((int) MIX.invokeExact((int) $int, (long) $long))
    .4 ((int) PEEK.invoke($Cell))
    .4 ((int) RELINKED.invokeExact((int) $int))
    .7 ((int) CELL_INT.#(getAndAdd getAndSet getAndBitwiseOr)($Cell, (int) $int))
    .7 ((int) CELL_INT.#(get getVolatile getAcquire getOpaque)($Cell))
    .7 ((int) BYTES_AS_INTS.get($byte[], $int & 3))
    .7 UNSAFE.getInt(Objects.requireNonNull($Cell), CELL_INT_OFFSET)
     1 ((int) UNSAFE.get#(Byte Short Char Int)(RAW, RAW_OFFSET + #(0 1 2 4 8)))
    .5 Arrays.hashCode($#(int byte char long)[])
    .4 Arrays.mismatch($~N[], $~N[])
    .3 Objects.checkIndex($index, $int[].length)
    .3 IntStream.range(0, $int & 7).map(@x -> @x * #(3 5)).filter(@x -> @x != 6).sum()
    .3 Optional.ofNullable($Cell).map(@c -> @c.i).orElse(-1).intValue()
    .5 (switch ($int & 3) { case 0 -> $int; case 1, 2 -> $int; default -> $int; })
    .5 descend($int & 7, $Cell)
    .5 Late#(0 1 2).value
    """,
    "long": INTEGER_OPERATIONS + CONVERSIONS + """
     6 ((long) $int)
     2 ($int & 0xffffffffL)
     2 ((long) $int << 32 | $int & 0xffffffffL)
     2 ($long #(/ %) #(0x100000000L 1000000007L 0x8000000000000000L 0x7fffffffffffffffL -0x80000001L))
     1 Math.multiplyHigh($long, $long)
     1 Double.doubleToLongBits($double)
     1 Math.round($double)
     2 $Pair.y()
     1 Long.valueOf($long).longValue()
     1 UNSAFE.getLong(RAW, RAW_OFFSET + #(0 4 8))
     1 ((long) CELL_LONG.getAndAdd($Cell, (long) $long))
    """,
    "float": FLOATING_OPERATIONS + CONVERSIONS + "2 Float.intBitsToFloat($int)",
    "double": FLOATING_OPERATIONS + CONVERSIONS + """
     2 Double.longBitsToDouble($long)
     1 Double.valueOf($double).doubleValue()
    """,
    "byte": CONVERSIONS + "2 ($place:byte#(++ --))",
    "short": CONVERSIONS + "1 Short.reverseBytes($short)",
    "char": CONVERSIONS + "1 Character.reverseBytes($char)",
    "boolean": """
    30 ($int #(< <= > >= == !=) $int)
    20 ($~N #(< <= > >= == !=) $const:~N)
    15 ($~N #(< <= > >= == !=) $~N)
     8 (($int & #(1 3 7 8 64)) #(== !=) 0)
     4 ($x=local:int #(+ -) $const:int #(< <= > >=) #($x $const:int $local:int))
     3 ($x=local:int #(>= >) $const:int && $x #(< <=) $const:int)
     2 (Integer.compareUnsigned($int, $int) #(< <= > >=) 0)
     2 ($x=local:double #(== !=) $x)
    10 ($boolean #(&& && || || & | ^ ==) $boolean)
     5 (! $boolean)
     8 $rare
     6 ($Cell #(== !=) #($Cell $Cell null $Object))
     5 ($Object instanceof #(Cell Odd String Integer Number Comparable Pair Object[] Cell[] int[] Cloneable))
     2 ($Cell instanceof Odd)
     1 ($Object.getClass() == #(Cell Odd String int[]).class)
     1 #(Cell Odd Comparable Object[]).class.isInstance($Object)
     1 $Object.getClass().#(isArray isInterface isPrimitive)()
     1 ($Integer == $Integer)
     1 $Pair.equals($Pair)
     2 $String.#(equals startsWith contains)($String)
    .5 Arrays.equals($~T[], $~T[])
     1 Thread.holdsLock($Cell)
     1 CELL_INT.compareAndSet($c=local:Cell, #($c.i $c.i 0), (int) $int)
     1 CELL_NEXT.compareAndSet($c=local:Cell, #($c.next $c), $Cell)
    """,
    "Cell": """
    10 new #(Cell Cell Odd)($int, $Cell)
     6 $Cell.next
     3 cell
     3 $Cell[][$index]
     1 $Cell.copy()
     1 $Pair.cell()
     1 ($o=local:Object instanceof Cell ? (Cell) $o : $Cell)
    .5 ((Cell) ($rare ? $Object : $Cell))
    .5 ($o=local:Cell instanceof Odd ? (Odd) $o : (Cell) (Object) $o)
    .3 Cell.class.cast($Cell)
    .5 new WeakReference<>($local:Cell.keptIn(kept)).get()
    """,
    "Object": """
    10 ((Object) $#(Cell Cell String Integer Pair int[] Cell[]))
     2 $Cell.any
     1 new Object()
    """,
    "String": """
     3 clip($String + $#(int long char boolean byte String Integer))
     1 clip(new StringBuilder().append($String).append($int).append($char).toString())
     1 $s=local:String.substring(($int & 255) % ($s.length() + 1))
     1 String.valueOf($#(int long char[]))
    """,
    "Integer": """
     8 Integer.valueOf($int)
     2 ((Integer) ($Integer + $int))
    .3 ((Integer) ($rare ? $Object : $Integer))
    """,
    "Pair": "10 new Pair($int, $long, $Cell)",
    "Shape": """
     5 aShape()
     2 new Shape0()
     2 shape
    """,
    "Op": """
     3 ((Op) @x -> @x #(+ * ^) $const:int)
     1 ((Op) Integer::bitCount)
     1 ((Op) $Cell::add)
    """,
    "Cell[]": """
     2 new Cell[] {$c=local:Cell, $Cell, $c, $Cell, $c, $c, SHARED, $c}
     2 $Cell[].clone()
     1 Arrays.copyOf($Cell[], 8)
     3 some_Cell_array()
    """,
}

ARRAYS = """
     4 new E[($int & 15) + 8]
     2 new E[#(8 8 9 16 33)]
    .3 new E[$rare ? $int % 5 : 8]
     2 new E[] {$E, $const:E, $E, $const:E, $local:E, $local:E, $const:E, $local:E}
     2 $T.clone()
     1 Arrays.copyOf($T, ($int & 15) + 8)
    .4 (new E[#(2 3)][($int & 3) + 8])[1]
     4 some_E_array()
"""

PARTS = {
    # False throughout the first phase, so that what it guards is left out of compiled code.
    "rare": """
     4 (phase == 2 && (turn & 7) == #(1 3 6))
     2 (phase > 0 && turn == #(5 11 17))
     3 (phase > 0 && $counter == #(0 2 5 7))
     1 (phase == 1 && ($int & 15) == 3)
    """,
    # In the first phase, every array has at least 8 elements.
    "index": """
    10 $int & 7
     8 #(0 0 1 2 3 7)
    14 $subscript
     2 ($int >>> 29)
     1 Math.floorMod($int, 8)
     1 Math.min(Math.max($int, 0), 7)
     1 $rare ? $int : #(0 1)
     1 ($int >>> 1) % #(5 8)
    .2 $int % 8
    .2 Math.abs($int) % 8
    """,
    "dispatch": """
     4 $Shape.area($int, $Cell)
     3 ((Sized) $Shape).#(size size twice)($int)
     3 $Op.apply($int)
     1 ($Shape instanceof #(Shape0 Shape1 Shape2) ? 1 : 2)
    """,
    "caught": """
     5 RuntimeException
     3 ArithmeticException
     3 IndexOutOfBoundsException
     3 NullPointerException
     3 Trouble
     1 ClassCastException | ArrayStoreException | NegativeArraySizeException
    """,
    "leave": """
     3 $jump
     2 $exit
     1 throw new Trouble($int);
    .5 throw TROUBLE;
    """,
}

SIMPLE_STATEMENTS = """
    30 $place:~T = $~T;
    12 $place:~N #(+= -= *=) $~N;
     8 $place:~W #(^= |= &= <<= >>>= +=) $~W;
    12 $declaration
    10 $assignment
     6 note($~T);
     5 if ($boolean) $leave
     3 if ($rare) $leave
     3 if ($rare) note($#(Cell Cell Object Pair int[]));
     2 if ($rare) cell = $Cell;
     4 $Cell.next = $Cell;
     1 $Cell.any = $Object;
     1 cell = $Cell;
     2 $Cell[][$index] = $Cell;
    .5 ((Object[]) $Cell[])[$index] = $rare ? $Object : $Cell;
     1 if ($rare) grow();
    .5 if ($rare) relink();
    .5 if ($rare) note(Late#(0 1 2).value);
    .1 if (phase == 2 && turn == 9 && --collectionsLeft > 0) System.gc();
    .5 if ($rare) noteStack();
     1 if ($x=local:int >= 0 && $x #(< < <=) $a=local:~N[].length) $a[$x] += $~N;
     1 if ($a=local:~N[].length > #(2 5 8 9)) note($a[#(2 5 9)]);
     1 if ($o=local:Object instanceof Cell @c) @c.i += $int;
     1 if ($o=local:Object instanceof Cell) note(($o instanceof Odd ? (Odd) $o : (Cell) $o).next.i);
     1 if ($y=local:~W #(!= > <) 0) $place:~W += $local:~W #(/ %) $y;
     1 if ($k=local:int >= 0 && $k < 8) $place:int += $local:int / ($k + 1) + TABLE[$k + #(0 9 72)];
     1 if ($c=local:Cell != null && $c.next != null) $place:int += $c.next.#(i fixed);
     1 System.arraycopy($~T[], $int & 3, $~T[], $int & 3, $int & 3);
    .5 System.arraycopy($a=local:~T[], #(0 1), $a, #(0 1), $a.length - 1);
    .5 System.arraycopy($Cell[], $index, $Cell[], #(0 1), #(0 1 2));
    .5 Arrays.fill($~T[], $~T);
     1 UNSAFE.put#(Byte Short Int Long)(RAW, RAW_OFFSET + #(0 1 2 4 8), $byte);
    .5 UNSAFE.putInt(Objects.requireNonNull($Cell), CELL_INT_OFFSET, $int);
    .5 BYTES_AS_INTS.set($byte[], $int & 3, (int) $int);
    .5 CELL_INT.#(set setVolatile setRelease)($Cell, (int) $int);
    .5 $a=local:byte[][0] = (byte) $x=local:int; $a[1] = (byte) ($x >> 8); $a[#(2 3)] = (byte) ($x >> 16);
     1 { ~T @t = $x=writable:~T; $x = $y=writable:~T; $y = @t; }
    .3 Reference.reachabilityFence($Cell);
    .3 { Cell @c = $Cell; int @h = System.identityHashCode(@c); note($int); note(@h == System.identityHashCode(@c)); }
"""

COMPOUND_STATEMENTS = """
    10 if ($boolean) $block
    10 if ($boolean) $block else $block
     3 if ($rare) $block
    22 $loop
     5 $switch
    .7 switch ($String) { case "Aa": $block case "BB": $block break; case "a": break; default: $block }
     7 try $block catch ($caught @e) { note(@e); $block }
     2 try $block catch (Trouble @e) { note(@e.code); } catch (RuntimeException @e) $block
     3 try $block finally $block
     1 try $block catch ($caught @e) { $block if ($boolean) throw @e; } finally $block
     4 synchronized ($Cell) $block
     1 synchronized ($c=local:Cell) { synchronized ($Cell) { synchronized ($c) $block } $block }
     4 { Cell @c = new Cell($int, $Cell); $new:Cell:c $block note(@c.i); note(@c.#(j d b next)); }
     2 { Cell @c = new Cell($int, null); @c.next = @c; $new:Cell:c synchronized (@c) $block note(@c.next.i); }
     1 { Cell @c = new Cell($int, $Cell), @d = new Odd($int, @c); $new:Cell:c $new:Cell:d $block note(@d.next.i); }
     2 { ~T[] @a = new ~T[8]; $new:~T[]:a @a[$index] = $~T; $block note(@a[$index]); }
     1 { Cell @c = new Cell($int, null); Cell[] @a = {@c, new Odd($int, @c)}; $block note(@a[1].next.i + @a[0].i2++); }
     1 { Cell @c = new Cell($int, SHARED); if ($boolean) @c = new Odd($int, @c); $new:Cell:c $block note(@c.peek()); }
     2 $closure
"""

# $body:TRIPS is a block that runs about that often. It sees @i as a counter, and as a subscript if @a is its array.
# A counter that may wrap has a second one, @n, to end the loop.
LOOPS = """
    10 for (int @i = 0; @i < #(2 3 4 7 8); @i++) $body:6
     8 ~T[] @a = $~T[]; $new:~T[]:a for (int @i = 0; @i < @a.length; @i += #(1 1 1 2 3)) $body:24
     3 ~T[] @a = $~T[]; $new:~T[]:a for (int @i = #(1 2); @i #(< <=) @a.length - #(1 2); @i++) $body:24
     4 ~T[] @a = $~T[]; $new:~T[]:a for (int @i = @a.length - 1; @i #(>= >) 0; @i -= #(1 1 2 5)) $body:24
     5 ~T[] @a = $~T[]; $new:~T[]:a for (int @i = start, @e = limit; @i #(< < <=) @e; @i += #(1 1 2 4)) $body:8
     2 ~T[] @a = $~T[]; $new:~T[]:a for (int @i = limit; @i #(> >=) start; @i--) $body:8
     2 for (int @i = $counter & 7; @i < ($int & 15); @i++) $body:6
     2 for (int @i = 0, @e = $int & 7; @i != @e; @i++) $body:4
     2 int @i = $int & 3; do $body:5 while (++@i < limit);
     2 int @i = $int & 15; while (@i-- > 0) $body:8
     2 for (int @i = $int, @e = @i + 6; @i < @e; @i++) $body:6
     3 for (int @i = 0x7fffffff - ($int & 15), @n = 0; @i #(< <=) $edge && @n++ < 12; @i += #(1 2 3 7)) $body:9
     2 for (int @i = 0x80000000 + ($int & 15), @n = 0; @i #(> >=) ~$edge && @n++ < 12; @i -= #(1 2 3 7)) $body:9
     2 for (int @i = $int, @e = $int, @n = 0; @i #(< <= > !=) @e && @n++ < 9; @i += $const:int) $body:6
     1 for (int @i = 1; @i > 0 && @i < $int; @i #(*= <<=) #(2 3)) $body:12
     1 for (int @i = 120, @n = 0; @i < #(127 128 200) && @n++ < 12; @i = (byte) (@i + #(1 3))) $body:9
     1 for (int @i = #(32760 65530), @n = 0; @i > 5 && @n++ < 12; @i = (#(short char)) (@i + #(1 3))) $body:9
     2 for (long @l = $long, @e = @l + 5; @l < @e; @l++) { int @i = (int) @l; $new:long:l $body:5 }
     1 for (long @l = 0; @l < limit; @l++) { int @i = (int) @l; $new:long:l $body:8 }
     3 int @i = 0; for (~T @x : $~T[]) { $new:~T:x $body:24 @i++; }
     2 int @i = 0; for (Cell @c = $Cell; @c != null && @i++ < 5; @c = @c.next) { $new:Cell:c $body:5 }
     1 int @i = 0; for (int @x : List.of($int, $int, $int)) { $new:int:x $body:3 @i++; }
     1 int @i = 0; for (Cell @c : new ArrayList<>(Arrays.asList($Cell, $Cell))) { $new:Cell:c $body:2 @i++; }
    12 ~N[] @a = $~N[], @b = $local:~N[]; ~N @k = $~N, @s = $~N; $kernel note(@s);
    30 ~N[] @a = $~N[], @b = $local:~N[]; ~M[] @c = $~M[]; ~M @k = $~M; ~W @s = $~W, @t = 1; $sweep note(@s); note(@t);
     2 int[] @a = $int[]; int @b = $int, @s = 0; for (int @i = @b; @i - @b < limit; @i++) @s += @a[@i - @b]; note(@s);
     2 int[] @a = $int[]; for (int @i = start; @i < limit; @i++) @a[@i * #(1 1 -1 0x40000000) + $offset] += @i;
"""

PARTS["edge"] = """
     3 0x7fffffff
     2 0x7ffffffe
     2 (0x7fffffff - start)
"""
PARTS["offset"] = """
     3 start
     1 ($rare ? $const:int : 0)
     1 limit - 1
"""
# Loops without calls or branches, as a vectoriser wants them. The two arrays may be the same.
PARTS["kernel"] = """
     5 for (int @i = 3, @e = Math.min(@a.length, @b.length) - 3; @i < @e; @i++) @a[@i + $near] $update;
     2 for (int @i = Math.min(@a.length, @b.length) - 4; @i >= 3; @i--) @a[@i + $near] $update;
     2 for (int @i = 3; @i < @a.length - 3; @i += #(1 1 2)) { @a[@i] $update; @b[@i + $near] $update; }
     4 for (int @i = 3, @e = Math.min(@a.length, @b.length) - 3; @i < @e; @i++) @s #(+= += -= *=) $lane;
     1 for (int @i = 0; @i < @a.length; @i++) @s = (~N) Math.#(min max)(@s, @a[@i]);
     1 for (int @i = 0; @i < @a.length; @i++) @s = (~N) (31 * @s + @a[@i]);
     1 for (int @i = start; @i < limit; @i++) @a[@i] = #(@k @b[@i]);
"""
PARTS["near"] = """
     2 0
     2 #(1 -1 2 -2 3 -3)
"""
PARTS["update"] = """
     3 = (~N) $lane
     1 #(+= -= *=) $lane
"""
PARTS["lane"] = """
     4 #(@a @b @b)[@i + $near]
     4 (#(@a @b)[@i + $near] #(+ - *) #(@k @b[@i] @b[@i] @i 3))
     2 (@b[@i] #(+ *) @k #(+ -) @a[@i + $near])
     2 ((int) @b[@i] #(& | ^ << >> >>>) #(1 3 7 9 17 33))
     1 ((long) @b[@i] #(& | ^ << >> >>>) (long) @k)
     1 Math.#(min max)(@b[@i], @k)
     1 #(- Math.abs Math.sqrt)(@b[@i])
"""
# Counted loops of every shape, for range checks, unrolling and vectors. @i is the index, and @j may be another.
PARTS["sweep"] = """
     6 for (int @i = 3, @j = $slack; @i #(< < <= !=) Math.max(@a.length - 4, 3); @i++, @j++) $turn
     3 for (int @i = 3, @j = $slack, @e = @a.length - 4; @i #(< <=) @e; @i++, @j++) $turn
     3 for (int @i = @a.length - 4, @j = @i + $near; @i #(> >=) 3; @i--, @j--) $turn
     2 for (int @i = 3, @j = @a.length - 4; @i < #(@j @a.length-4); @i += #(1 1 2 3), @j--) $turn
     1 for (int @i = 3, @j = $slack, @n = @a.length - 8; #(@n-- --@n) #(> >=) 0; @i++, @j += #(1 1 start)) $turn
     1 int @i = 3, @j = $slack; do { @j++; $step } while (++@i #(< <=) @a.length - 4);
     1 for (long @l = 3; @l #(< <=) @a.length - 4; @l++) { int @i = (int) @l, @j = @i + start; @s += @l; $turn }
     2 for (int @f = $far, @l = @f, @e = @l + 9; @l < @e; @l++) { int @i = @l - @f + 3, @j = @i; @s ^= @l; $turn }
"""
PARTS["slack"] = """
     3 3 + $near
     2 3 + start
"""
PARTS["far"] = """
     2 #(0x7ffffff6 0x7ffffff7 0x80000000 0x80000001) + start
     1 $int
"""
PARTS["turn"] = """
     5 { $step }
     3 { $step $step }
     1 { $step $step $step }
"""
PARTS["step"] = """
     8 #(@a @a @b)[#(@i @i @j) + $near] = (~N) $mixed;
     3 @c[#(@i @j)] = (~M) $mixed;
     4 #(@s @t) #(+= += -= ^= |= &= *=) (~W) $mixed;
     1 @s = Math.#(min max)(@s, (~W) $mixed);
     1 @s = @s #(+ - ^) (~W) $mixed #(+ - ^) #(@t @i 3);
     1 if ((~W) $mixed #(< > == >=) #(@k @s 0)) @s #(+= =) #(1 @i);
     1 if ($mixed #(< > ==) $const:int) #(break continue);
     1 if (#(start @i limit) #(> ==) #(1 4)) @a[@i] = (~N) $mixed; else @b[@j] = (~N) $mixed;
     1 if (#(@i @j -@i @i*0x4000000) #(< <= > >=) #(limit-9 -start-99 99+start 0x7fffffff-start)) @t++;
     2 #(@c[4] @a[start] cell.i cell.b static_long) #(+= *=) $mixed;
    .5 if (@i > 4) @s += @a[@i - 5];
    .5 @c[(int) $mixed & #(7 15 31 limit)]++;
     1 for (int @o = #(0 -1 2); @o #(< <= !=) 3; @o++) @b[@j] += @a[@i + @o] #(* +) @o;
"""
PARTS["mixed"] = """
     8 #(@a @b @c)[#(@i @i @j) + $near]
     3 #(@k @i @j @b[4] 3 -129)
     5 ($mixed #(+ - *) $mixed)
     2 ((#(int long)) $mixed #(& | ^ << >> >>>) #(1 7 9 33 @i start))
     1 ((#(int long)) $mixed #(/ %) #(2 3 8 -7 1000))
     2 ((#(byte short char int long float double)) $mixed)
     1 Math.#(min max)($mixed, $mixed)
     1 (@b[@i] #(< <= > >=) #(@k 9 @a[@j]) ? #(@b[@i] -@b[@i] 1) : #(@k @a[@j] 0))
     1 #(- Math.abs Math.sqrt Math.floor)($mixed)
     1 #(Integer Long).#(bitCount numberOfLeadingZeros numberOfTrailingZeros)((int) $mixed)
    .5 Integer.rotateLeft((int) $mixed, #(5 @i))
"""
# Loops that have nothing to keep them from being vectorised, over long arrays. @a and @b may be the same.
PARTS["vectors"] = """
     1 { int @n = longLength(); $arrays ~N @k = $local:~N, @m = @k; ~W @s = $local:~W; $batch $results }
"""
PARTS["arrays"] = """
     1 ~N[] @a = $long_array:~N, @b = below(3) == 0 ? @a : $long_array:~N; ~M[] @c = $long_array:~M;
"""
PARTS["results"] = """
     1 note(@a); note(@b); note(@c); note(@m); note(@s);
"""
PARTS["batch"] = """
     4 for (int @i = 3 + start, @j = $slack, @e = @n - 7; @i #(< < <=) @e; @i++, @j++) { $steps }
     2 for (int @i = @n - 7, @j = @i + start, @e = 3 + start; @i #(> >=) @e; @i--, @j--) { $steps }
     1 for (int @i = 3, @j = $slack, @l = @n - 10; @l != 0; @i++, @j++, @l--) { $steps }
"""
PARTS["steps"] = """
     3 $stride
     2 $stride $stride
"""
PARTS["stride"] = """
     6 #(@a @b)[#(@i @i @j) + $near] = (~N) $wide;
     2 @c[@i] = (~M) $wide;
     3 @s #(+= += -= ^= |= &= *=) (~W) $wide;
     2 @m = (~N) Math.#(min max)(@m, (~N) $wide);
     1 { ~W @x = (~W) @b[@i]; @s = @x #(< > <= >=) @s ? @s : @x; }
     1 if (@b[@i] #(< >) @a[@j]) @s += #(1 @i);
     1 if (#(@i -@i @j) #(< <= > >=) #(99999+start -99999-start)) @s++; else @s ^= 5;
"""
PARTS["wide"] = """
    10 #(@a @b @b @c)[#(@i @i @j) + $near]
     3 #(@k @k @i @b[2] @c[1] 3 -129)
     7 ($wide #(+ - *) $wide)
     3 ((~W) $wide #(& | ^ << >> >>>) #(1 7 9 33 @i start))
     2 ((#(byte short char int long float double)) $wide)
     1 ((#(float double)) $wide / $wide)
     2 Math.#(min max)($wide, $wide)
     2 #(- Math.abs Math.abs Math.sqrt Math.floor Math.ceil Math.rint)($wide)
     1 Math.fma((#(float double)) $wide, $wide, $wide)
     1 Integer.#(bitCount numberOfLeadingZeros numberOfTrailingZeros)((int) $wide)
     1 Long.#(bitCount numberOfLeadingZeros numberOfTrailingZeros)((long) $wide)
     1 Long.#(rotateLeft rotateRight)((long) $wide, #(5 @i))
     1 (@b[@i] #(< <= > >= == !=) #(@k @a[@j]) ? #(@k @b[@i]) : #(0 -@b[@i]))
"""
