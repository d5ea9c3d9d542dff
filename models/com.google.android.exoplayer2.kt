package com.google.android.exoplayer2

import android.content.Context

interface ExoPlayer : Player {
    class Builder(context: Context, vararg unlisted: Any?)
}

interface Player
