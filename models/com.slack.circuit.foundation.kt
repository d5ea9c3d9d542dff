package com.slack.circuit.foundation

import com.slack.circuit.runtime.presenter.Presenter
import com.slack.circuit.runtime.ui.Ui

class Circuit {
    class Builder {
        fun addPresenterFactories(factories: Iterable<Presenter.Factory>): Builder
        fun addUiFactories(factories: Iterable<Ui.Factory>): Builder
    }
}
