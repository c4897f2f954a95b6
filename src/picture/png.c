/* libpng reports a failure by a longjmp, so each function that calls setjmp keeps no state of its own. */
#include "picture/png.h"

#include <inttypes.h>
#include <png.h>
#include <string.h>

enum { HALF_BRIGHT = 128, ROWS_PER_CHECK = 16 };

/* An allocation or a read that failed has recorded its own cause first. */
static void on_error(png_structp png, png_const_charp message) {
    efil_fail(png_get_error_ptr(png), EFIL_BAD_INPUT, "the PNG is broken: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    return efil_alloc(png_get_mem_ptr(png), size, 1);
}

static void release(png_structp png, png_voidp block) { efil_release(png_get_mem_ptr(png), block); }

static efil_status check_size(int64_t width, int64_t height, efil_job *job) {
    if (width <= EFIL_PNG_MAX_SIDE && height <= EFIL_PNG_MAX_SIDE &&
        width * height <= (int64_t)1 << EFIL_PNG_MAX_PIXELS_BITS)
        return EFIL_OK;
    return efil_fail(job, EFIL_BAD_INPUT,
                     "a PNG of %" PRId64 "x%" PRId64 " pixels is past the limit of %d a side and 2^%d in all",
                     width, height, EFIL_PNG_MAX_SIDE, EFIL_PNG_MAX_PIXELS_BITS);
}

static void put_bytes(png_structp png, png_bytep bytes, size_t size) {
    efil_output_put(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) { (void)png; }

static void put_header(efil_png_writer *writer, int64_t width, int64_t height, const efil_colour *palette,
                       int colours) {
    png_structp png = writer->png;
    int depth = colours <= 2 ? 1 : colours <= 4 ? 2 : colours <= 16 ? 4 : 8;
    png_set_write_fn(png, writer->output, put_bytes, flush_nothing);
    png_set_IHDR(png, writer->info, (png_uint_32)width, (png_uint_32)height, depth,
                 palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* On cells, higher levels take several times as long for little gain. */
    png_set_compression_level(png, 2);
    png_color entries[PNG_MAX_PALETTE_LENGTH];
    for (int i = 0; palette && i < colours; i++)
        entries[i] = (png_color){palette[i].red, palette[i].green, palette[i].blue};
    if (palette) png_set_PLTE(png, writer->info, entries, colours);
    png_write_info(png, writer->info);
    if (palette) {
        png_set_packing(png);
    } else {
        png_set_packswap(png);
        png_set_invert_mono(png);
    }
}

efil_status efil_png_begin(efil_png_writer *writer, int64_t width, int64_t height, const efil_colour *palette,
                           int colours, efil_output *output, efil_job *job) {
    *writer = (efil_png_writer){.output = output, .job = job};
    EFIL_TRY(check_size(width, height, job));
    if (output->boards++) return efil_fail(job, EFIL_BAD_INPUT, "a PNG holds one board, but there are more");
    writer->png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, job, on_error, on_warning, job, allocate, release);
    writer->info = png_create_info_struct(writer->png);
    if (!writer->info) return efil_failure(job);
    if (setjmp(png_jmpbuf(writer->png))) return efil_failure(job);
    put_header(writer, width, height, palette, colours);
    return EFIL_OK;
}

efil_status efil_png_put_row(efil_png_writer *writer, const void *row) {
    if (setjmp(png_jmpbuf(writer->png))) return efil_failure(writer->job);
    png_write_row(writer->png, row);
    return png_get_current_row_number(writer->png) % ROWS_PER_CHECK
               ? EFIL_OK
               : efil_output_check(writer->output, writer->job);
}

efil_status efil_png_end(efil_png_writer *writer) {
    if (setjmp(png_jmpbuf(writer->png))) return efil_failure(writer->job);
    png_write_end(writer->png, NULL);
    return efil_output_check(writer->output, writer->job);
}

void efil_png_free(efil_png_writer *writer) { png_destroy_write_struct(&writer->png, &writer->info); }

typedef struct png_reader {
    png_structp png;
    png_infop info;
    efil_source *source;
    efil_bitmap *cells;
    uint8_t *pixels; /* of one row */
} png_reader;

static void take_bytes(png_structp png, png_bytep bytes, size_t size) {
    efil_source *source = png_get_io_ptr(png);
    while (size) {
        size_t ready = efil_source_fill(source, 1), count = ready < size ? ready : size;
        if (!count) png_error(png, "it is cut off");
        bytes = mempcpy(bytes, source->at, count);
        source->at += count;
        size -= count;
    }
}

/* A pixel is grey or red, green and blue, and then perhaps opacity. */
static inline bool is_live(const uint8_t *pixel, unsigned channels) {
    unsigned brightness = channels < 3 ? pixel[0] : (54U * pixel[0] + 183U * pixel[1] + 19U * pixel[2]) >> 8;
    return (brightness < HALF_BRIGHT) & (channels % 2 || pixel[channels - 1] >= HALF_BRIGHT);
}

/* An interlaced picture comes as seven smaller ones, each with every so many pixels of every so many rows. */
static efil_status read_pass(png_reader *reader, int64_t left, int64_t top, int64_t x_step, int64_t y_step) {
    const efil_bitmap *cells = reader->cells;
    unsigned channels = png_get_channels(reader->png, reader->info);
    for (int64_t y = top; y < cells->height && left < cells->width; y += y_step) {
        png_read_row(reader->png, reader->pixels, NULL);
        const uint8_t *pixel = reader->pixels;
        for (int64_t x = left; x < cells->width;) {
            uint64_t *word = &efil_bitmap_row(cells, y)[x >> 6], live = 0;
            int64_t end = (x | 63) < cells->width ? (x | 63) + 1 : cells->width;
            for (; x < end; x += x_step, pixel += channels)
                live |= (uint64_t)is_live(pixel, channels) << (x & 63);
            *word |= live;
        }
        if (y / y_step % ROWS_PER_CHECK == 0) EFIL_TRY(efil_check(reader->source->job));
    }
    return EFIL_OK;
}

static efil_status read_pixels(png_reader *reader) {
    png_set_expand(reader->png);
    png_set_strip_16(reader->png);
    png_read_update_info(reader->png, reader->info);
    reader->pixels = efil_alloc(reader->source->job, png_get_rowbytes(reader->png, reader->info), 1);
    if (!reader->pixels) return efil_failure(reader->source->job);
    if (png_get_interlace_type(reader->png, reader->info) == PNG_INTERLACE_NONE)
        return read_pass(reader, 0, 0, 1, 1);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        EFIL_TRY(read_pass(reader, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                           PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)));
    return EFIL_OK;
}

/* A black and white picture's rows are a bitmap's already, but for the order and the sense of the bits. */
static efil_status read_bits(png_reader *reader) {
    const efil_bitmap *cells = reader->cells;
    png_set_packswap(reader->png);
    png_set_invert_mono(reader->png);
    for (int64_t y = 0; y < cells->height; y++) {
        png_read_row(reader->png, (png_bytep)efil_bitmap_row(cells, y), NULL);
        efil_bitmap_row(cells, y)[cells->stride - 1] &= efil_bitmap_last_mask(cells);
        if (y % ROWS_PER_CHECK == 0) EFIL_TRY(efil_check(reader->source->job));
    }
    return EFIL_OK;
}

static efil_status read_picture(png_reader *reader) {
    png_structp png = reader->png;
    png_set_read_fn(png, reader->source, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Text and colour profiles are of no use here, and may unpack to any size. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, reader->info);
    int64_t width = png_get_image_width(png, reader->info), height = png_get_image_height(png, reader->info);
    EFIL_TRY(check_size(width, height, reader->source->job));
    EFIL_TRY(efil_bitmap_new(reader->cells, width, height, reader->source->job));
    bool is_bitmap = png_get_bit_depth(png, reader->info) == 1 &&
                     png_get_color_type(png, reader->info) == PNG_COLOR_TYPE_GRAY &&
                     png_get_interlace_type(png, reader->info) == PNG_INTERLACE_NONE &&
                     !png_get_valid(png, reader->info, PNG_INFO_tRNS);
    EFIL_TRY(is_bitmap ? read_bits(reader) : read_pixels(reader));
    png_read_end(png, NULL);
    return efil_job_status(reader->source->job);
}

static efil_status read_guarded(png_reader *reader) {
    if (setjmp(png_jmpbuf(reader->png))) return efil_failure(reader->source->job);
    return read_picture(reader);
}

efil_status efil_png_read(efil_source *source, efil_bitmap *cells) {
    efil_job *job = source->job;
    png_reader reader = {.source = source, .cells = cells};
    reader.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, job, on_error, on_warning, job, allocate, release);
    reader.info = png_create_info_struct(reader.png);
    efil_status status = reader.info ? read_guarded(&reader) : efil_failure(job);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    efil_release(job, reader.pixels);
    return status;
}
