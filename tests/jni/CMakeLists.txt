# libjvm.so as other programs see it. The function table itself is tested from Java, in tests/java/jni.
if(NOT MIDDEN_TESTS OR NOT TARGET jvm)
    return()
endif()

midden_unit_test(jni_embedding SOURCES embedding.c LIBRARIES jvm jni_headers Threads::Threads)
