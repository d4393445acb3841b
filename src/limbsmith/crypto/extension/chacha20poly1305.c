/* ChaCha20-Poly1305, with the tag after the ciphertext. */
#include "module.h"

#include <string.h>

enum {
    KEY_BYTES = LIMBSMITH_CHACHA20POLY1305_KEY_BYTES,
    NONCE_BYTES = LIMBSMITH_CHACHA20POLY1305_NONCE_BYTES,
    TAG_BYTES = LIMBSMITH_CHACHA20POLY1305_TAG_BYTES,
};

enum { TEXT, AD, NONCE, KEY };
#define INPUTS(text)                                                                               \
    .inputs = {{text, .size = MESSAGE},                                                            \
               {"ad", .size = MESSAGE},                                                            \
               {"nonce", .size = NONCE_BYTES},                                                     \
               {"key", .size = KEY_BYTES}}

static const failure FAILURES[] = {{LIMBSMITH_ERROR_FORGERY, "the tag is wrong"},
                                   {LIMBSMITH_ERROR_LENGTH, "the message is too long"},
                                   {0}};

/* Makes the output, unless the library would refuse the message: that would take 256 GiB. */
static int prepare(call *c, unsigned long long message, size_t output)
{
    if (message > LIMBSMITH_CHACHA20POLY1305_MAX_MESSAGE_BYTES) {
        finish(c, LIMBSMITH_ERROR_LENGTH, FAILURES);
        return 0;
    }
    if (!add_output(c, output)) {
        return 0;
    }
    release_gil_for(c, c->in[TEXT].size + c->in[AD].size);
    return 1;
}

static PyObject *encrypt_message(PyObject *Py_UNUSED(self), PARAMETERS)
{
    static const signature s = {"encrypt", INPUTS("message")};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    const size_t size = c.in[TEXT].size;
    if (!prepare(&c, size, size + TAG_BYTES)) {
        return NULL;
    }
    const int code = limbsmith_chacha20poly1305_encrypt(c.out[0], c.out[0] + size, c.in[TEXT].data,
                                                        size, c.in[AD].data, c.in[AD].size,
                                                        c.in[NONCE].data, c.in[KEY].data);
    return finish(&c, code, FAILURES);
}

static PyObject *decrypt_message(PyObject *Py_UNUSED(self), PARAMETERS)
{
    static const signature s = {"decrypt", INPUTS("sealed")};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    const input *sealed = &c.in[TEXT];
    if (sealed->size < TAG_BYTES) {
        PyErr_Format(PyExc_ValueError, "a ciphertext with its tag is at least %d bytes, not %zu",
                     TAG_BYTES, sealed->size);
        return abandon(&c);
    }
    const size_t size = sealed->size - TAG_BYTES;
    if (!prepare(&c, size, size)) {
        return NULL;
    }
    /* What may change is decrypted in place in the result, so that it is what was authenticated. */
    const uint8_t *text = sealed->frozen ? sealed->data : memcpy(c.out[0], sealed->data, size);
    const int code =
        limbsmith_chacha20poly1305_decrypt(c.out[0], text, size, sealed->data + size, c.in[AD].data,
                                           c.in[AD].size, c.in[NONCE].data, c.in[KEY].data);
    return finish(&c, code, FAILURES);
}

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("encrypt", encrypt_message, "message, ad, nonce, key",
             "The ciphertext, followed by its tag. `ad` is authenticated, but not encrypted.\n\n"
             "A nonce must NEVER repeat under one key."),
    FUNCTION("decrypt", decrypt_message, "sealed, ad, nonce, key",
             "The message, from what `encrypt` gave. Raises ValueError if anything was altered."),
    {0},
};

int add_chacha20poly1305(PyObject *module)
{
    static const constant sizes[] = {
        {"KEY_BYTES", KEY_BYTES},
        {"NONCE_BYTES", NONCE_BYTES},
        {"TAG_BYTES", TAG_BYTES},
        {"MAX_MESSAGE_BYTES", LIMBSMITH_CHACHA20POLY1305_MAX_MESSAGE_BYTES},
        {0},
    };
    return add_primitive(module, "chacha20poly1305", NULL, FUNCTIONS, sizes) != NULL;
}
