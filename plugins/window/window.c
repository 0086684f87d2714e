#include "../common/deadline.h"
#include "../common/descriptors.h"
#include "../common/guest.h"
#include "../common/values.h"
#include "window_plugin.h"

#include <SDL.h>
#include <mir14/utf8.h>

enum {
    LONGEST_SIDE = 16384,
    LONGEST_TITLE = 4096,
    TITLE_SIZE = LONGEST_TITLE + 4, // The last character may start just short of the limit.
    BMP_HEADER_ROOM = 256,
    REPLACEMENT_CHARACTER = 0xfffd,
    COLOUR_BITS = 0xffffff
};

struct window_Window {
    SDL_Window *window;
    SDL_Surface *canvas; // What the program draws on, before scaling.
    int scale;
};

// SDL has one queue of events for the whole process, whichever thread asks for a window.
static atomic_flag is_window_open = ATOMIC_FLAG_INIT;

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

// X11 ends the process over a request that is too long, and SDL drops a title that is not UTF-8.
static const char *clean_title(mir14_string title, char shown[TITLE_SIZE]) {
    size_t length = 0;
    for (size_t done = 0; done < title.length && length < LONGEST_TITLE;) {
        uint32_t code_point = 0;
        size_t size = mir14_utf8_decode(title.chars + done, title.length - done, &code_point);
        length += mir14_utf8_encode(size > 0 ? code_point : REPLACEMENT_CHARACTER, shown + length);
        done += size > 0 ? size : 1;
    }
    shown[length] = '\0';
    return shown;
}

typedef struct Opening {
    window_Window *self;
    mir14_string title;
    int width;
    int height;
    bool has_started_video;
} Opening;

static void open_window(void *data) {
    Opening *opening = data;
    window_Window *self = opening->self;
    // SDL would take over SIGINT and SIGTERM, even if the environment is all that asks it to.
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    opening->has_started_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!opening->has_started_video || !has_display())
        return;
    // X11 shows plain pixels without OpenGL, which is slow to start.
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    self->canvas = SDL_CreateRGBSurfaceWithFormat(0, opening->width, opening->height, 32,
                                                  SDL_PIXELFORMAT_RGB888);
    if (!self->canvas)
        return;
    char shown[TITLE_SIZE];
    self->window = SDL_CreateWindow(clean_title(opening->title, shown), SDL_WINDOWPOS_UNDEFINED,
                                    SDL_WINDOWPOS_UNDEFINED, opening->width * self->scale,
                                    opening->height * self->scale, 0);
}

static void close_window(void *data) {
    window_Window *self = data;
    if (self->window)
        SDL_DestroyWindow(self->window);
    SDL_FreeSurface(self->canvas);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    // SDL_Quit() would also stop the parts of SDL that a host program uses.
    if (!SDL_WasInit(0))
        SDL_Quit();
}

static mir14_status start(mir14_context *context, Opening opening) {
    if (!opening.self || !call_as_guest(open_window, &opening))
        return mir14_fail_out_of_memory(context);
    if (opening.self->window)
        return MIR14_OK;
    mir14_status status = fail_to(context, "open a window");
    if (opening.has_started_video)
        call_as_guest(close_window, opening.self);
    return status;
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
    if (SDL_WasInit(SDL_INIT_VIDEO) || atomic_flag_test_and_set(&is_window_open))
        return mir14_fail(context, "StateError", "only one window can be open at a time");
    window_Window *self = malloc(sizeof(window_Window));
    if (self)
        *self = (window_Window){.scale = (int)factor};
    mir14_status status = start(context, (Opening){self, title, (int)width, (int)height, false});
    if (status == MIR14_OK) {
        *result = self;
    } else {
        free(self);
        atomic_flag_clear(&is_window_open);
    }
    return status;
}

void window_Window_fini(window_Window *self) {
    call_as_guest(close_window, self);
    free(self);
    atomic_flag_clear(&is_window_open);
}

void window_Window_setTitle(mir14_context *context, window_Window *self, mir14_string title) {
    (void)context;
    char shown[TITLE_SIZE];
    SDL_SetWindowTitle(self->window, clean_title(title, shown));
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

// The image is made in memory, because SDL would not report a failed close.
mir14_status window_Window_save(mir14_context *context, window_Window *self, mir14_string path) {
    SDL_Surface *screen = SDL_GetWindowSurface(self->window);
    if (!screen)
        return fail_to(context, "read the window");
    int room = BMP_HEADER_ROOM + (4 * screen->w * screen->h);
    char *image = malloc((size_t)room);
    SDL_RWops *stream = image ? SDL_RWFromMem(image, room) : NULL;
    mir14_status status = MIR14_OK;
    if (!stream)
        status = mir14_fail_out_of_memory(context);
    else if (SDL_SaveBMP_RW(screen, stream, 0) != 0)
        status = fail_to(context, "read the window");
    else if (!write_file(path.chars, image, (size_t)SDL_RWtell(stream)))
        status = mir14_fail(context, "IOError", "cannot write '%s': %s", path.chars,
                            describe_errno(errno));
    if (stream)
        SDL_RWclose(stream);
    free(image);
    return status;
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

// While a button is held, SDL follows the mouse out of the window.
static mir14_value mouse_event(mir14_context *context, const window_Window *self, const char *kind,
                               SDL_Point point, int button) {
    mir14_value event = new_event(context, kind);
    put(context, event, "x", mir14_int(SDL_clamp(point.x / self->scale, 0, self->canvas->w - 1)));
    put(context, event, "y", mir14_int(SDL_clamp(point.y / self->scale, 0, self->canvas->h - 1)));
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
    Deadline deadline = deadline_in(milliseconds ? SDL_max(0, *milliseconds) : 0);
    SDL_Event event;
    for (;;) {
        int left = milliseconds_until(deadline);
        bool has_event = SDL_WaitEventTimeout(&event, left);
        mir14_value translated = has_event ? translate(context, self, &event) : mir14_null();
        if (!mir14_is_null(translated) || (!has_event && left == 0))
            return translated;
    }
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
