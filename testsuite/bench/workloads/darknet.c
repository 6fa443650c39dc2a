/* usage: darknet NETWORK.cfg SIDE IMAGES
   Inference on generated weights.  Prints the mean size of each layer's
   output.  */

#include "darknet.h"
#include "workload.h"

#include <math.h>

/* A layer's statistics are zero until weights are loaded.  */
static void
generate_statistics (layer *each)
{
  for (int i = 0; i < each->n; i++)
    {
      each->biases[i] = next_random () / 10;
      if (each->batch_normalize)
        {
          each->rolling_mean[i] = next_random () / 10;
          each->rolling_variance[i] = 1 + next_random () / 10;
        }
    }
}

int
main (int argc, char **argv)
{
  network *net = parse_network_cfg (argv[1]);
  set_batch_network (net, 1);
  resize_network (net, atoi (argv[2]), atoi (argv[2]));
  for (int i = 0; i < net->n; i++)
    if (net->layers[i].type == CONVOLUTIONAL)
      generate_statistics (&net->layers[i]);
  float *image = calloc (net->inputs, sizeof *image);
  for (int i = 0; i < net->inputs; i++)
    image[i] = next_random ();

  /* The first image also pays for the kernel's mapping of the buffers.  */
  network_predict (net, image);
  start_work ();
  for (int i = atoi (argv[3]); i > 0; i--)
    network_predict (net, image);
  end_work ();

  for (int i = 0; i < net->n; i++)
    {
      double sum = 0;
      for (int j = 0; j < net->layers[i].outputs; j++)
        sum += fabs (net->layers[i].output[j]) * (1 + j % 7);
      printf ("%.17g\n", sum / net->layers[i].outputs);
    }
}
