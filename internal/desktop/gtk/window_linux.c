//go:build desktop

#include "window.h"

#include "_cgo_export.h"

#ifdef GDK_WINDOWING_X11
#include <gdk/gdkx.h>
#endif

static gboolean on_idle(gpointer handle) {
    calledOnLoop((uintptr_t)handle);
    return G_SOURCE_REMOVE;
}

void call_on_loop(uintptr_t handle) { g_idle_add(on_idle, (gpointer)handle); }

static void find_view(GtkWidget *widget, gpointer found) {
    if (WEBKIT_IS_WEB_VIEW(widget)) {
        *(WebKitWebView **)found = WEBKIT_WEB_VIEW(widget);
    } else if (GTK_IS_CONTAINER(widget)) {
        gtk_container_foreach(GTK_CONTAINER(widget), find_view, found);
    }
}

// The Edit menu shows these keys, but the page gets them itself, in order with what is typed next.
static gboolean pass_editing_keys(GtkWindow *window, GdkEventKey *key, gpointer unused) {
    if ((key->state & gtk_accelerator_get_default_mod_mask()) != GDK_CONTROL_MASK) {
        return GDK_EVENT_PROPAGATE;
    }
    switch (key->keyval) {
    case GDK_KEY_a:
    case GDK_KEY_c:
    case GDK_KEY_v:
    case GDK_KEY_x:
        gtk_window_propagate_key_event(window, key);
        return GDK_EVENT_STOP;
    default:
        return GDK_EVENT_PROPAGATE;
    }
}

GtkWindow *window_of(WebKitWebView *view) { return GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(view))); }

static void show_at_commit(WebKitWebView *view, WebKitLoadEvent event, gpointer unused) {
    if (event != WEBKIT_LOAD_STARTED && event != WEBKIT_LOAD_REDIRECTED && !gtk_widget_get_visible(GTK_WIDGET(view))) {
        gtk_widget_show(GTK_WIDGET(view));
        gtk_widget_grab_focus(GTK_WIDGET(view));
    }
}

// Painting an empty view would hold up the request for its first page.
static void hide_until_commit(WebKitWebView *view) {
    if (webkit_web_view_is_loading(view)) {
        gtk_widget_hide(GTK_WIDGET(view));
        g_signal_connect(view, "load-changed", G_CALLBACK(show_at_commit), NULL);
    }
}

WebKitWebView *adopt_view(void) {
    WebKitWebView *view = NULL;
    GList *windows = gtk_window_list_toplevels();
    g_list_foreach(windows, (GFunc)find_view, &view);
    g_list_free(windows);
    hide_until_commit(view);
    // The view shows only this computer's instance, which no proxy could reach.
    WebKitWebsiteDataManager *data = webkit_web_view_get_website_data_manager(view);
    webkit_website_data_manager_set_network_proxy_settings(data, WEBKIT_NETWORK_PROXY_MODE_NO_PROXY, NULL);
    g_signal_connect(window_of(view), "key-press-event", G_CALLBACK(pass_editing_keys), NULL);
    return view;
}

void raise_window(GtkWindow *window, const char *token) {
    if (*token != '\0') {
        gtk_window_set_startup_id(window, token);
    }
    gtk_widget_show(GTK_WIDGET(window));
    guint32 time = GDK_CURRENT_TIME;
#ifdef GDK_WINDOWING_X11
    // A window manager refuses the focus to a request that is older than the user's last key.
    GdkWindow *surface = gtk_widget_get_window(GTK_WIDGET(window));
    if (GDK_IS_X11_WINDOW(surface)) {
        time = gdk_x11_get_server_time(surface);
    }
#endif
    gtk_window_present_with_time(window, time);
}

void hide_window(GtkWindow *window) {
    // A window manager forgets a hidden window, so it is told where this one goes when it is back.
    gint x, y;
    gtk_window_get_position(window, &x, &y);
    gtk_widget_hide(GTK_WIDGET(window));
    gtk_window_move(window, x, y);
}

gboolean get_place(GtkWindow *window, GdkRectangle *place) {
    GdkWindowState state = gdk_window_get_state(gtk_widget_get_window(GTK_WIDGET(window)));
    gtk_window_get_position(window, &place->x, &place->y);
    gtk_window_get_size(window, &place->width, &place->height);
    return !(state & (GDK_WINDOW_STATE_WITHDRAWN | GDK_WINDOW_STATE_ICONIFIED | GDK_WINDOW_STATE_FULLSCREEN));
}

GtkDialog *new_question(GtkWindow *window, const char *heading, const char *detail) {
    GtkWidget *dialog = gtk_message_dialog_new(window, GTK_DIALOG_MODAL, GTK_MESSAGE_OTHER, GTK_BUTTONS_NONE, "%s", heading);
    gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", detail);
    gtk_widget_set_margin_top(gtk_message_dialog_get_message_area(GTK_MESSAGE_DIALOG(dialog)), 16);
    return GTK_DIALOG(dialog);
}

gint run_question(GtkDialog *dialog) {
    gtk_dialog_set_default_response(dialog, 0);
    gint response = gtk_dialog_run(dialog);
    gtk_widget_destroy(GTK_WIDGET(dialog));
    return response;
}

void dismiss_dialogs(void) {
    GList *windows = gtk_window_list_toplevels();
    g_list_foreach(windows, (GFunc)(void (*)(void))g_object_ref, NULL);
    for (GList *next = windows; next != NULL; next = next->next) {
        if (GTK_IS_DIALOG(next->data)) {
            gtk_dialog_response(next->data, GTK_RESPONSE_CANCEL);
        }
    }
    g_list_free_full(windows, g_object_unref);
}
