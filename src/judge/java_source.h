/* The names that it takes to build and run a Java source, whatever its file is called. */
#pragma once

enum {
    GB_JAVA_NAME_MAX = 512
};

typedef struct gb_java_names {
    char file[GB_JAVA_NAME_MAX];       /* its public class, without ".java" */
    char main_class[GB_JAVA_NAME_MAX]; /* as `java` takes it: "contest.Outer$Inner" */
} gb_java_names;

/* What is not found is "Main". Of several classes with a main method, the public one wins, then
 * Main, then the first. */
void gb_java_find_names(const char *source, gb_java_names *names);
