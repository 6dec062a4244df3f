// Operand stack values that stay live across stores to the same local, the dup forms, and wide locals.
import java.util.Arrays;

public class OperandStack {
    int count; long total; byte tiny; OperandStack next;
    static long sharedLong; static double sharedDouble;

    static String show(long a, long b, long c) { return a + "," + b + "," + c; }
    static int churn() { int n = 0; for (int i = 0; i < 2000; i++) n += new int[500].length; System.gc(); return n; }
    static String both(Object first, Object second, int n) { return first + "/" + second + "/" + n; }

    static String wide(long seed) {
        long v0 = seed, v1 = v0 + 1, v2 = v1 + 2, v3 = v2 + 3, v4 = v3 + 4, v5 = v4 + 5, v6 = v5 + 6, v7 = v6 + 7,
            v8 = v7 + 8, v9 = v8 + 9, v10 = v9 + 10, v11 = v10 + 11, v12 = v11 + 12, v13 = v12 + 13, v14 = v13 + 14, v15 = v14 + 15,
            v16 = v15 + 16, v17 = v16 + 17, v18 = v17 + 18, v19 = v18 + 19, v20 = v19 + 20, v21 = v20 + 21, v22 = v21 + 22, v23 = v22 + 23,
            v24 = v23 + 24, v25 = v24 + 25, v26 = v25 + 26, v27 = v26 + 27, v28 = v27 + 28, v29 = v28 + 29, v30 = v29 + 30, v31 = v30 + 31,
            v32 = v31 + 32, v33 = v32 + 33, v34 = v33 + 34, v35 = v34 + 35, v36 = v35 + 36, v37 = v36 + 37, v38 = v37 + 38, v39 = v38 + 39,
            v40 = v39 + 40, v41 = v40 + 41, v42 = v41 + 42, v43 = v42 + 43, v44 = v43 + 44, v45 = v44 + 45, v46 = v45 + 46, v47 = v46 + 47,
            v48 = v47 + 48, v49 = v48 + 49, v50 = v49 + 50, v51 = v50 + 51, v52 = v51 + 52, v53 = v52 + 53, v54 = v53 + 54, v55 = v54 + 55,
            v56 = v55 + 56, v57 = v56 + 57, v58 = v57 + 58, v59 = v58 + 59, v60 = v59 + 60, v61 = v60 + 61, v62 = v61 + 62, v63 = v62 + 63,
            v64 = v63 + 64, v65 = v64 + 65, v66 = v65 + 66, v67 = v66 + 67, v68 = v67 + 68, v69 = v68 + 69, v70 = v69 + 70, v71 = v70 + 71,
            v72 = v71 + 72, v73 = v72 + 73, v74 = v73 + 74, v75 = v74 + 75, v76 = v75 + 76, v77 = v76 + 77, v78 = v77 + 78, v79 = v78 + 79,
            v80 = v79 + 80, v81 = v80 + 81, v82 = v81 + 82, v83 = v82 + 83, v84 = v83 + 84, v85 = v84 + 85, v86 = v85 + 86, v87 = v86 + 87,
            v88 = v87 + 88, v89 = v88 + 89, v90 = v89 + 90, v91 = v90 + 91, v92 = v91 + 92, v93 = v92 + 93, v94 = v93 + 94, v95 = v94 + 95,
            v96 = v95 + 96, v97 = v96 + 97, v98 = v97 + 98, v99 = v98 + 99, v100 = v99 + 100, v101 = v100 + 101, v102 = v101 + 102, v103 = v102 + 103,
            v104 = v103 + 104, v105 = v104 + 105, v106 = v105 + 106, v107 = v106 + 107, v108 = v107 + 108, v109 = v108 + 109, v110 = v109 + 110, v111 = v110 + 111,
            v112 = v111 + 112, v113 = v112 + 113, v114 = v113 + 114, v115 = v114 + 115, v116 = v115 + 116, v117 = v116 + 117, v118 = v117 + 118, v119 = v118 + 119,
            v120 = v119 + 120, v121 = v120 + 121, v122 = v121 + 122, v123 = v122 + 123, v124 = v123 + 124, v125 = v124 + 125, v126 = v125 + 126, v127 = v126 + 127,
            v128 = v127 + 128, v129 = v128 + 129, v130 = v129 + 130, v131 = v130 + 131, v132 = v131 + 132, v133 = v132 + 133, v134 = v133 + 134;
        int i = 5; float f = 1.5f; double d = v134; Object o = new StringBuilder("wide");
        i += 30000; i -= 32768; i++; i = i++ + i;
        churn();
        return v0 + " " + v127 + " " + v128 + " " + v134 + " " + i + " " + f * d + " " + o;
    }

    public static void main(String[] args) {
        int i = 3; i = i++ + ++i; System.out.println(i);
        i = i++; System.out.println(i);
        i += i += i *= 2; System.out.println(i);
        i = 2; System.out.println(show(i, i = 7, i++) + " " + i);
        i = 1; i = i + (i > 0 ? (i = 10) : (i = 20)) + i; System.out.println(i);
        int j = 9; i = j + 0 * (j = i); System.out.println(i + " " + j);
        i ^= j ^= i ^= j; System.out.println(i + " " + j);
        int[] a = {5, 6, 7, 8}, b = {1, 2, 3, 4}, first = a;
        i = 2; a[i] = i = 0; a[i++] = a[i++] + a[i]; System.out.println(Arrays.toString(a) + i);
        a[(a = b)[0]] = a[3]; System.out.println(Arrays.toString(first) + Arrays.toString(b));
        long l = 1L << 40; l = l-- - --l + (l <<= 1); System.out.println(l);
        double d = 1.5; d = d++ * (d = d * 2) - d--; System.out.println(d);
        long[] longs = {10, 20}; double[] doubles = {0.5, 1.5};
        System.out.println(show(longs[0]++, ++longs[0], longs[1] = longs[0] <<= 33) + " " + (doubles[1] *= doubles[0]--) + Arrays.toString(doubles));
        OperandStack p = new OperandStack(), head = p;
        System.out.println(show(p.total++, p.total += 1L << 35, p.count--) + " " + (p.tiny += 200) + " " + (p.tiny >>>= 1));
        System.out.println(show(sharedLong--, sharedLong *= 5, (long) (sharedDouble = sharedLong = 77)));
        p.next = p = new OperandStack();
        System.out.println((head.next == p) + " " + (p.next == null));
        Object only = new StringBuilder("only on the stack");
        System.out.println(both(only, only = null, churn()));
        i = 4; System.out.println(show(i, switch (i) { case 4 -> i + (i = 1); default -> 0; }, i));
        int sum = 0;
        for (int k = 0; k < 10; k++) sum += sum - (sum = k) + k++ * k;
        System.out.println(sum);
        System.out.println(wide(1L << 33));
    }
}
