/* Core reflection and java.lang.invoke. */
#ifndef VM_LIBRARY_ROWS_REFLECTION_H
#define VM_LIBRARY_ROWS_REFLECTION_H

#define JDK_REFLECTION(CLASS, FIELD, INJECT, METHOD) \
    JDK_INVOKE(CLASS, FIELD, INJECT, METHOD)         \
    JDK_MEMBERS(CLASS, FIELD, INJECT, METHOD) JDK_CALLERS(CLASS, FIELD, INJECT, METHOD)

/* A resolved MemberName holds its `struct method *` or `struct field *` in `target`; its `clazz` keeps that loaded. */
#define JDK_INVOKE(CLASS, FIELD, INJECT, METHOD)                                                                       \
    CLASS(method_handle, "java/lang/invoke/MethodHandle")                                                              \
    FIELD(method_handle, form, "form")                                                                                 \
    CLASS(lambda_form, "java/lang/invoke/LambdaForm")                                                                  \
    FIELD(lambda_form, entry, "vmentry")                                                                               \
    CLASS(member_name, "java/lang/invoke/MemberName")                                                                  \
    FIELD(member_name, class, "clazz")                                                                                 \
    FIELD(member_name, name, "name")                                                                                   \
    FIELD(member_name, type, "type")                                                                                   \
    FIELD(member_name, flags, "flags")                                                                                 \
    INJECT(member_name, target, "J")                                                                                   \
    CLASS(reflection, "jdk/internal/reflect/Reflection")                                                               \
    METHOD(reflection, get_caller, "getCallerClass", "()Ljava/lang/Class;")                                            \
    CLASS(method_type, "java/lang/invoke/MethodType")                                                                  \
    FIELD(method_type, result, "rtype")                                                                                \
    FIELD(method_type, parameters, "ptypes")                                                                           \
    CLASS(call_site, "java/lang/invoke/CallSite")                                                                      \
    FIELD(call_site, target, "target")                                                                                 \
    CLASS(concat_helper, "java/lang/StringConcatHelper")                                                               \
    METHOD(concat_helper, string_of, "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;")                             \
    METHOD(string, of_float, "valueOf", "(F)Ljava/lang/String;")                                                       \
    METHOD(string, of_double, "valueOf", "(D)Ljava/lang/String;")                                                      \
    CLASS(misc_vm, "jdk/internal/misc/VM")                                                                             \
    METHOD(misc_vm, saved_property, "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;")                      \
    CLASS(linkage, "java/lang/invoke/MethodHandleNatives")                                                             \
    METHOD(linkage, call_site, "linkCallSite",                                                                         \
           "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"              \
           "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",                                                        \
           ONLY_17)                                                                                                    \
    METHOD(linkage, dynamic_constant, "linkDynamicConstant",                                                           \
           "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"             \
           "Ljava/lang/Object;",                                                                                       \
           ONLY_17)                                                                                                    \
    METHOD(linkage, polymorphic, "linkMethod",                                                                         \
           "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"              \
           "Ljava/lang/invoke/MemberName;")                                                                            \
    METHOD(linkage, method_handle, "linkMethodHandleConstant",                                                         \
           "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;") \
    METHOD(linkage, method_type, "findMethodHandleType",                                                               \
           "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;")

/* A member's `slot` is its position among its class's methods or fields. */
#define JDK_EXECUTABLE(FIELD, holder)           \
    FIELD(holder, class, "clazz")               \
    FIELD(holder, slot, "slot")                 \
    FIELD(holder, parameters, "parameterTypes") \
    FIELD(holder, exceptions, "exceptionTypes") \
    FIELD(holder, modifiers, "modifiers")       \
    FIELD(holder, signature, "signature")       \
    FIELD(holder, annotations, "annotations")   \
    FIELD(holder, parameter_annotations, "parameterAnnotations")

#define JDK_MEMBERS(CLASS, FIELD, INJECT, METHOD)                           \
    CLASS(reflect_method, "java/lang/reflect/Method")                       \
    JDK_EXECUTABLE(FIELD, reflect_method)                                   \
    FIELD(reflect_method, name, "name")                                     \
    FIELD(reflect_method, result, "returnType")                             \
    FIELD(reflect_method, annotation_default, "annotationDefault")          \
    CLASS(reflect_constructor, "java/lang/reflect/Constructor")             \
    JDK_EXECUTABLE(FIELD, reflect_constructor)                              \
    CLASS(reflect_field, "java/lang/reflect/Field")                         \
    FIELD(reflect_field, class, "clazz")                                    \
    FIELD(reflect_field, slot, "slot")                                      \
    FIELD(reflect_field, name, "name")                                      \
    FIELD(reflect_field, type, "type")                                      \
    FIELD(reflect_field, modifiers, "modifiers")                            \
    FIELD(reflect_field, trusted_final, "trustedFinal")                     \
    FIELD(reflect_field, signature, "signature")                            \
    FIELD(reflect_field, annotations, "annotations")                        \
    CLASS(reflect_parameter, "java/lang/reflect/Parameter")                 \
    FIELD(reflect_parameter, name, "name")                                  \
    FIELD(reflect_parameter, modifiers, "modifiers")                        \
    FIELD(reflect_parameter, executable, "executable")                      \
    FIELD(reflect_parameter, index, "index")                                \
    CLASS(record, "java/lang/Record")                                       \
    CLASS(record_component, "java/lang/reflect/RecordComponent")            \
    FIELD(record_component, class, "clazz")                                 \
    FIELD(record_component, name, "name")                                   \
    FIELD(record_component, type, "type")                                   \
    FIELD(record_component, accessor, "accessor")                           \
    FIELD(record_component, signature, "signature")                         \
    FIELD(record_component, annotations, "annotations")                     \
    FIELD(record_component, type_annotations, "typeAnnotations")            \
    CLASS(constant_pool, "jdk/internal/reflect/ConstantPool")               \
    FIELD(constant_pool, class, "constantPoolOop")                          \
    CLASS(runtime_exception, "java/lang/RuntimeException")                  \
    CLASS(invocation_target, "java/lang/reflect/InvocationTargetException") \
    METHOD(invocation_target, init, "<init>", "(Ljava/lang/Throwable;)V")

/* What the walks of the stack recognise and fill. */
#define JDK_CALLERS(CLASS, FIELD, INJECT, METHOD)                                                         \
    METHOD(reflect_method, invoke, "invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;") \
    CLASS(method_accessor, "jdk/internal/reflect/MethodAccessorImpl")                                     \
    CLASS(constructor_accessor, "jdk/internal/reflect/ConstructorAccessorImpl")                           \
    CLASS(access_controller, "java/security/AccessController", UNTIL_21)                                  \
    CLASS(access_context, "java/security/AccessControlContext", UNTIL_21)                                 \
    FIELD(access_context, domains, "context", UNTIL_21)                                                   \
    FIELD(access_context, privileged_context, "privilegedContext", UNTIL_21)                              \
    FIELD(access_context, is_privileged, "isPrivileged", UNTIL_21)                                        \
    FIELD(access_context, is_authorized, "isAuthorized", UNTIL_21)                                        \
    CLASS(protection_domain, "java/security/ProtectionDomain")                                            \
    CLASS(stack_walker, "java/lang/StackWalker")                                                          \
    CLASS(stack_traverser, "java/lang/StackStreamFactory$AbstractStackWalker")                            \
    METHOD(stack_traverser, walk, "doStackWalk", "(JIIII)Ljava/lang/Object;")                             \
    CLASS(scoped_value_carrier, "java/lang/ScopedValue$Carrier", SINCE_21)                                \
    CLASS(class_frame, "java/lang/ClassFrameInfo", SINCE_25)                                              \
    FIELD(class_frame, flags, "flags", SINCE_25)                                                          \
    CLASS(resolved_method, "java/lang/invoke/ResolvedMethodName", SINCE_25)                               \
    FIELD(resolved_method, holder, "vmholder", SINCE_25)                                                  \
    INJECT(resolved_method, target, "J", SINCE_25)                                                        \
    CLASS(live_frame, "java/lang/LiveStackFrameInfo")                                                     \
    FIELD(live_frame, monitors, "monitors")                                                               \
    CLASS(stack_frame, "java/lang/StackFrameInfo")                                                        \
    FIELD(stack_frame, member, "memberName", UNTIL_21)                                                    \
    FIELD(stack_frame, name, "name", SINCE_25)                                                            \
    FIELD(stack_frame, type, "type", SINCE_25)                                                            \
    FIELD(stack_frame, bci, "bci")

#endif
