#include "window_plugin.h"

#include <SDL.h>
#include <errno.h>
#include <stdio.h>

enum {
    LONGEST_SIDE = 16384,
    COLOUR_BITS = 0xffffff
};

struct window_Window {
    SDL_Window *window;
    SDL_Surface *canvas; // What the program draws on, before scaling.
    int scale;
};

static mir14_status fail_to(mir14_context *context, const char *action) {
    return mir14_fail(context, "IOError", "cannot %s: %s", action, SDL_GetError());
}

// Without a display SDL quietly draws into memory. That is right only if the user chose it.
static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_GetHint("SDL_VIDEODRIVER") ||
        (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0))
        return true;
    SDL_SetError("there is no display");
    return false;
}

static bool create(window_Window *self, const char *title, int width, int height) {
    self->canvas = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
    if (self->canvas)
        self->window = SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                        width * self->scale, height * self->scale, 0);
    return self->window != NULL;
}

// SDL_Quit() would also stop the parts of SDL that a host program uses.
static void stop_video(void) {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    if (!SDL_WasInit(0))
        SDL_Quit();
}

static bool is_side(int64_t length, int64_t scale) {
    return scale > 0 && length > 0 && length <= LONGEST_SIDE / scale;
}

mir14_status window_Window_birth(mir14_context *context, mir14_string title, int64_t width,
                                 int64_t height, const int64_t *scale, window_Window **result) {
    int64_t factor = scale ? *scale : 1;
    if (!is_side(width, factor) || !is_side(height, factor))
        return mir14_fail(context, "ValueError", "a window's sides must be from 1 to %d pixels",
                          LONGEST_SIDE);
    // SDL has one queue of events for the whole process.
    if (SDL_WasInit(SDL_INIT_VIDEO))
        return mir14_fail(context, "StateError", "only one window can be open at a time");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return fail_to(context, "open a window");
    // X11 shows plain pixels without OpenGL, which is slow to start.
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    window_Window *self = SDL_calloc(1, sizeof(window_Window));
    if (!self) {
        stop_video();
        return mir14_fail_out_of_memory(context);
    }
    self->scale = (int)factor;
    if (!has_display() || !create(self, title.chars, (int)width, (int)height)) {
        mir14_status status = fail_to(context, "open a window");
        window_Window_fini(self);
        return status;
    }
    *result = self;
    return MIR14_OK;
}

void window_Window_fini(window_Window *self) {
    if (self->window)
        SDL_DestroyWindow(self->window);
    SDL_FreeSurface(self->canvas);
    SDL_free(self);
    stop_video();
}

void window_Window_setTitle(mir14_context *context, window_Window *self, mir14_string title) {
    (void)context;
    SDL_SetWindowTitle(self->window, title.chars);
}

void window_Window_clear(window_Window *self, int64_t colour) {
    SDL_FillRect(self->canvas, NULL, colour & COLOUR_BITS);
}

// NULL outside the canvas. A surface that is not run-length encoded needs no locking.
static uint32_t *find_pixel(const SDL_Surface *canvas, int64_t x, int64_t y) {
    if (x < 0 || y < 0 || x >= canvas->w || y >= canvas->h)
        return NULL;
    return (uint32_t *)((char *)canvas->pixels + (y * canvas->pitch)) + x;
}

void window_Window_setPixel(window_Window *self, int64_t x, int64_t y, int64_t colour) {
    uint32_t *pixel = find_pixel(self->canvas, x, y);
    if (pixel)
        *pixel = colour & COLOUR_BITS;
}

mir14_status window_Window_getPixel(mir14_context *context, window_Window *self, int64_t x,
                                    int64_t y, int64_t *result) {
    const uint32_t *pixel = find_pixel(self->canvas, x, y);
    if (!pixel)
        return mir14_fail(context, "IndexError", "the pixel is outside the window");
    *result = *pixel;
    return MIR14_OK;
}

static int clip(__int128 position) {
    return (int)SDL_max(0, SDL_min(position, LONGEST_SIDE));
}

void window_Window_fillRectangle(window_Window *self, int64_t x, int64_t y, int64_t width,
                                 int64_t height, int64_t colour) {
    SDL_Rect area = {clip(x), clip(y), clip((__int128)x + width) - clip(x),
                     clip((__int128)y + height) - clip(y)};
    SDL_FillRect(self->canvas, &area, colour & COLOUR_BITS);
}

// The window's surface is asked for each time, as a window manager may resize it.
mir14_status window_Window_present(mir14_context *context, window_Window *self) {
    SDL_Surface *screen = SDL_GetWindowSurface(self->window);
    SDL_Rect area = {0, 0, self->canvas->w * self->scale, self->canvas->h * self->scale};
    if (!screen || SDL_BlitScaled(self->canvas, NULL, screen, &area) != 0 ||
        SDL_UpdateWindowSurface(self->window) != 0)
        return fail_to(context, "present the window");
    return MIR14_OK;
}

// The file is opened and closed here, because SDL would not report a failed close.
mir14_status window_Window_save(mir14_context *context, window_Window *self, mir14_string path) {
    SDL_Surface *screen = SDL_GetWindowSurface(self->window);
    if (!screen)
        return fail_to(context, "read the window");
    FILE *stream = fopen(path.chars, "we");
    SDL_RWops *target = stream ? SDL_RWFromFP(stream, SDL_FALSE) : NULL;
    bool is_saved = target && SDL_SaveBMP_RW(screen, target, 1) == 0 && !ferror(stream);
    if ((stream && fclose(stream) != 0) || !is_saved)
        return mir14_fail(context, "IOError", "cannot write '%s': %s", path.chars, strerror(errno));
    return MIR14_OK;
}

static void put(mir14_context *context, mir14_value map, const char *key, mir14_value value) {
    mir14_set_entry(context, map, mir14_new_cstring(context, key), value);
}

static mir14_value new_event(mir14_context *context, const char *kind) {
    mir14_value event = mir14_new_map(context);
    put(context, event, "kind", mir14_new_cstring(context, kind));
    return event;
}

static mir14_value key_event(mir14_context *context, const SDL_KeyboardEvent *key) {
    mir14_value event = new_event(context, key->type == SDL_KEYDOWN ? "keyDown" : "keyUp");
    put(context, event, "key",
        mir14_new_cstring(context, SDL_GetScancodeName(key->keysym.scancode)));
    return event;
}

static mir14_value mouse_event(mir14_context *context, const window_Window *self, const char *kind,
                               SDL_Point point, int button) {
    mir14_value event = new_event(context, kind);
    put(context, event, "x", mir14_int(point.x / self->scale));
    put(context, event, "y", mir14_int(point.y / self->scale));
    if (button != 0)
        put(context, event, "button", mir14_int(button));
    return event;
}

// Gives null for an event that programs do not see.
static mir14_value translate(mir14_context *context, window_Window *self, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        return new_event(context, "quit");
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return event->key.repeat ? mir14_null() : key_event(context, &event->key);
    case SDL_MOUSEMOTION:
        return mouse_event(context, self, "mouseMove",
                           (SDL_Point){event->motion.x, event->motion.y}, 0);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return mouse_event(context, self, event->button.state ? "mouseDown" : "mouseUp",
                           (SDL_Point){event->button.x, event->button.y}, event->button.button);
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_EXPOSED)
            SDL_UpdateWindowSurface(self->window);
        return mir14_null();
    default:
        return mir14_null();
    }
}

mir14_value window_Window_poll(mir14_context *context, window_Window *self,
                               const int64_t *milliseconds) {
    int64_t wait = milliseconds ? SDL_max(0, SDL_min(*milliseconds, SDL_MAX_SINT32)) : 0;
    int64_t deadline = (int64_t)SDL_GetTicks64() + wait;
    SDL_Event event;
    while (SDL_WaitEventTimeout(&event, (int)wait)) {
        mir14_value translated = translate(context, self, &event);
        if (!mir14_is_null(translated))
            return translated;
        int64_t left = deadline - (int64_t)SDL_GetTicks64();
        wait = SDL_max(left, 0);
    }
    return mir14_null();
}

mir14_status window_Window_isKeyDown(mir14_context *context, window_Window *self, mir14_string key,
                                     bool *result) {
    (void)self;
    SDL_Scancode code = SDL_GetScancodeFromName(key.chars);
    if (code == SDL_SCANCODE_UNKNOWN)
        return mir14_fail(context, "ValueError", "there is no key called '%s'", key.chars);
    *result = SDL_GetKeyboardState(NULL)[code];
    return MIR14_OK;
}
