package wire;

/** A library written in Java, for tests of signatures. */
public final class Client {
    /** What a client connects through. */
    public interface Route { }

    /** What a client's calls pass through. */
    public interface Filter { }

    /** Makes a client. */
    public static final class Builder {
        public Builder route(Route route) {
            return this;
        }

        public Builder filters(Filter... filters) {
            return this;
        }

        public Client build() {
            return new Client();
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public <T> T create(Class<T> service) {
        return service.cast(this);
    }

    public Builder getSettings() {
        return new Builder();
    }
}
