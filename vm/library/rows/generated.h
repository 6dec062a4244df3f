/* What the VM's stand-ins for bootstrap methods (vm/loader/stand_ins) recognise, and what the code that they write
 * calls. A method is its class, its name and its descriptor. All hold for every release. */
#ifndef VM_LIBRARY_ROWS_GENERATED_H
#define VM_LIBRARY_ROWS_GENERATED_H

#include "vm/classfile/specified_names.h"

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING_TYPE
#define METHOD_TYPE_TYPE "L" METHOD_TYPE_CLASS ";"
#define METHOD_HANDLE_TYPE "L" METHOD_HANDLE_CLASS ";"
#define GIVES_CALL_SITE ")Ljava/lang/invoke/CallSite;"

#define BOOTSTRAP_METHODS(X) /* stand-in, class, name, descriptor */                                         \
    X(lambda, "java/lang/invoke/LambdaMetafactory", "metafactory",                                           \
      LOOKUP_AND_NAME METHOD_TYPE_TYPE METHOD_TYPE_TYPE METHOD_HANDLE_TYPE METHOD_TYPE_TYPE GIVES_CALL_SITE) \
    X(alternative_lambda, "java/lang/invoke/LambdaMetafactory", "altMetafactory",                            \
      LOOKUP_AND_NAME METHOD_TYPE_TYPE "[" OBJECT_TYPE GIVES_CALL_SITE)                                      \
    X(concatenation, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",                      \
      LOOKUP_AND_NAME METHOD_TYPE_TYPE STRING_TYPE "[" OBJECT_TYPE GIVES_CALL_SITE)                          \
    X(record_method, "java/lang/runtime/ObjectMethods", "bootstrap",                                         \
      LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;" CLASS_TYPE STRING_TYPE "[" METHOD_HANDLE_TYPE      \
                      ")" OBJECT_TYPE)

/* The system properties by which a user changes how the library makes lambda classes. */
#define LAMBDA_PROPERTIES                                                                       \
    "jdk.internal.lambda.dumpProxyClasses", "jdk.invoke.LambdaMetafactory.dumpProxyClassFiles", \
        "jdk.internal.lambda.disableEagerInitialization"

#define NUMBER_CLASS "java/lang/Number"
#define BUILDER_CLASS "java/lang/StringBuilder"
#define SERIALIZED_LAMBDA_CLASS "java/lang/invoke/SerializedLambda"

#define BUILDER_INIT BUILDER_CLASS, "<init>", "(" STRING_TYPE ")V"
#define BUILDER_TO_STRING BUILDER_CLASS, "toString", "()" STRING_TYPE
#define CLASS_SIMPLE_NAME CLASS_CLASS, "getSimpleName", "()" STRING_TYPE
#define OBJECTS_EQUALS "java/util/Objects", "equals", "(" OBJECT_TYPE OBJECT_TYPE ")Z"
#define OBJECTS_HASH_CODE "java/util/Objects", "hashCode", "(" OBJECT_TYPE ")I"
#define OBJECTS_TO_STRING "java/util/Objects", "toString", "(" OBJECT_TYPE ")" STRING_TYPE
#define SERIALIZED_LAMBDA_INIT                                                                                 \
    SERIALIZED_LAMBDA_CLASS, "<init>",                                                                         \
        "(" CLASS_TYPE STRING_TYPE STRING_TYPE STRING_TYPE "I" STRING_TYPE STRING_TYPE STRING_TYPE STRING_TYPE \
        "[" OBJECT_TYPE ")V"

#endif
