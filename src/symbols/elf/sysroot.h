/* Paths of another machine, whose files are below a folder of this one. */
#pragma once

/*
 * Follows links as that machine would, so that an absolute one does not lead to a file of ours.
 * A NULL sysroot is this machine. The caller frees the path, which need not exist.
 */
char *sysroot_path(const char *sysroot, const char *path);
