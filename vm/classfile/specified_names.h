/* The classes that the JVM specification itself names, so that every class library has them. All other names from the
 * class library are in vm/library. */
#ifndef VM_CLASSFILE_SPECIFIED_NAMES_H
#define VM_CLASSFILE_SPECIFIED_NAMES_H

#define LANGUAGE_PACKAGE "java/lang/"
#define OBJECT_CLASS "java/lang/Object"
#define STRING_CLASS "java/lang/String"
#define CLASS_CLASS "java/lang/Class"
#define THROWABLE_CLASS "java/lang/Throwable"
#define CLONEABLE_CLASS "java/lang/Cloneable"
#define SERIALIZABLE_CLASS "java/io/Serializable"
#define METHOD_TYPE_CLASS "java/lang/invoke/MethodType"
#define METHOD_HANDLE_CLASS "java/lang/invoke/MethodHandle"
#define VAR_HANDLE_CLASS "java/lang/invoke/VarHandle"

/* As descriptors. */
#define OBJECT_TYPE "L" OBJECT_CLASS ";"
#define STRING_TYPE "L" STRING_CLASS ";"
#define CLASS_TYPE "L" CLASS_CLASS ";"

#endif
