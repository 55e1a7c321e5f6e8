//go:build desktop

#include <dlfcn.h>
#include <stdlib.h>

// libglvnd looks for drivers once in a process, at the first call of EGL, and this variable lists them.
#define DRIVER_LIST "__EGL_VENDOR_LIBRARY_FILENAMES"
#define EGL_EXTENSIONS 0x3055

// Leaves this process with no EGL driver. WebKit's own processes cannot start without one, and still find theirs.
static void skip_egl_drivers(void) {
    void *egl = getenv(DRIVER_LIST) == NULL ? dlopen("libEGL.so.1", RTLD_LAZY) : NULL;
    const char *(*query)(void *display, int name) = egl != NULL ? dlsym(egl, "eglQueryString") : NULL;
    if (query != NULL) {
        setenv(DRIVER_LIST, "", 1);
        query(NULL, EGL_EXTENSIONS);
        unsetenv(DRIVER_LIST);
    }
}

// The window draws without a GPU, but GTK and WebKit would each still load a driver and try it.
// A user who sets WEBKIT_DISABLE_COMPOSITING_MODE gets none of this.
void avoid_gl(void) {
    if (getenv("WEBKIT_DISABLE_COMPOSITING_MODE") == NULL) {
        setenv("WEBKIT_DISABLE_COMPOSITING_MODE", "1", 1);
        setenv("GDK_GL", "disable", 0);
        skip_egl_drivers();
    }
}
