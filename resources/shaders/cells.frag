#version 150

uniform sampler2D shades;
uniform sampler2D colours;
uniform vec2 corner; /* of the tile's first cell, in pixels */
uniform vec2 cells_per_pixel;

out vec4 colour;

/* The same rule as cop_cairo_render_image(): the cell under the middle of the pixel. */
void main()
{
    ivec2 cell = ivec2((gl_FragCoord.xy - corner) * cells_per_pixel);
    float shade = texelFetch(shades, clamp(cell, ivec2(0), textureSize(shades, 0) - 1), 0).r;
    colour = vec4(texelFetch(colours, ivec2(int(shade * 255.0 + 0.5), 0), 0).rgb, 1.0);
}
