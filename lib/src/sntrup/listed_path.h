/* Lists the path that instance.h defines for one target of the kernel. */
extern const struct sntrup_path FE(sntrup);
static const struct path PATH(path) = {1, &FE(sntrup)};
