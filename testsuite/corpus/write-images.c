/* Writes one picture in five formats, for stb_image to read.  */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum { width = 97, height = 61, values = width * height * 3 };

int
main (void)
{
  static unsigned char pixels[values];
  static float light[values];
  for (int i = 0; i < values; i++)
    {
      int x = i / 3 % width, y = i / 3 / width;
      pixels[i] = x * y / (i % 3 + 2) + ((x ^ y) & 8) * 9;
      light[i] = pixels[i] / 64.0f;
    }
  return !(stbi_write_png ("picture.png", width, height, 3, pixels, 0)
           && stbi_write_jpg ("picture.jpg", width, height, 3, pixels, 80)
           && stbi_write_bmp ("picture.bmp", width, height, 3, pixels)
           && stbi_write_tga ("picture.tga", width, height, 3, pixels)
           && stbi_write_hdr ("picture.hdr", width, height, 3, light));
}
