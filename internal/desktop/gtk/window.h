#include <stdint.h>
#include <gtk/gtk.h>
#include <webkit2/webkit2.h>

// Changes the environment, so it must run before any other thread can read that.
void avoid_gl(void);

// Only call_on_loop may be called from another thread than GTK's.
void call_on_loop(uintptr_t handle);

// Returns the web view of the process's one window.
WebKitWebView *adopt_view(void);
GtkWindow *window_of(WebKitWebView *view);

void raise_window(GtkWindow *window, const char *token);
void hide_window(GtkWindow *window);
// Returns FALSE if the window is hidden, minimised or full screen.
gboolean get_place(GtkWindow *window, GdkRectangle *place);

GtkDialog *new_question(GtkWindow *window, const char *heading, const char *detail);
// Returns the response, whose default is 0, and destroys the dialog.
gint run_question(GtkDialog *dialog);
void dismiss_dialogs(void);
