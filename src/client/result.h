/* Small results, which the device leaves inside their command. */
#ifndef CUKIT_CLIENT_RESULT_H
#define CUKIT_CLIENT_RESULT_H

#include "client/order.h"

/* Submits work that has been begun, and waits for it. The result is then good until the lock is next dropped.
 *
 * If the device stores each 32-bit word of the result once and whole, pass it as `words`; else NULL. It is
 * then watched as it arrives, which is over sooner than the signal of completion, with its fence. */
failure *result_await(work *self, void *words, size_t size_bytes);

/* Its steps before and after submitting, for a command that is in no order with other work. */
void result_expect(void *words, size_t size_bytes);
failure *result_collect(connection *on, lane *in, ticket number, void *words, size_t size_bytes);

#endif
