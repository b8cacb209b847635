package holdemml;

import com.biotools.meerkat.Action;
import com.biotools.meerkat.Card;
import com.biotools.meerkat.GameInfo;
import com.biotools.meerkat.Player;
import com.biotools.meerkat.util.Preferences;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A Meerkat player whose decisions are those of a holdemml agent.
 *
 * It starts `holdemml serve` as its .pd file says, tells it each event as a line of JSON over loopback, and
 * plays what comes back. Amounts travel in cents. It needs Java 7 or later.
 */
public class HoldemmlPlayer implements Player {
    /** The testbed's own type of action, for an uncalled bet that goes back. */
    private static final int RETURNED_BET = 100;
    private static final Map<Preferences, Server> SERVERS = new HashMap<Preferences, Server>();

    private Server server;
    private int number;
    private GameInfo game;
    private int seat;

    public void init(Preferences settings) {
        synchronized (SERVERS) {
            if (!SERVERS.containsKey(settings)) {
                SERVERS.put(settings, new Server(settings));
            }
            server = SERVERS.get(settings);
            number = server.players++;
        }
    }

    public void gameStartEvent(GameInfo info) {
        game = info;
        String limit = game.isNoLimit() ? "no" : game.isPotLimit() ? "pot" : "fixed";
        server.send("{\"player\":" + number + ",\"event\":\"start\",\"text\":\"" + game.getGameID()
                + "\",\"limit\":\"" + limit + "\",\"blinds\":[" + cents(game.getSmallBlindSize()) + ","
                + cents(game.getBigBlindSize()) + "]}");
        for (int at = 0; at < game.getNumSeats(); at++) {
            if (game.inGame(at)) {
                tell("sit", at, game.getBankRoll(at), game.getPlayerName(at));
            }
        }
    }

    public void holeCards(Card first, Card second, int ownSeat) {
        seat = ownSeat;
        tell("deal", seat, 0, first + " " + second);
    }

    public void stageEvent(int stage) {
        if (stage > 0) {
            tell("board", 0, 0, game.getBoard().toString());
        }
    }

    public void actionEvent(int at, Action action) {
        if (action.isSmallBlind() || action.isBigBlind()) {
            tell(action.isSmallBlind() ? "small_blind" : "big_blind", at, action.getAmount(), "");
        } else if (action.isFold() || action.isMuck()) {
            tell(action.isFold() ? "fold" : "muck", at, 0, "");
        } else if (action.isCheckOrCall()) {
            tell("put_in", at, action.getToCall(), "");
        } else if (action.isBetOrRaise()) {
            tell("put_in", at, action.getToCall() + action.getAmount(), "");
        } else if (action.getType() == RETURNED_BET) {
            tell("return", at, action.getAmount(), "");
        } else if (!action.isAllInPass()) {
            tell("other", at, 0, "of type " + action.getType());
        }
    }

    public Action getAction() {
        tell("turn", seat, 0, "");
        String reply = server.reply();
        double toCall = game.getAmountToCall(seat);
        if (reply.equals("fold") || reply.equals("call")) {
            return toCall == 0 ? Action.checkAction()
                    : reply.equals("fold") ? Action.foldAction(toCall) : Action.callAction(toCall);
        }
        double step = Long.parseLong(reply) / 100.0;
        return toCall == 0 ? Action.betAction(step) : Action.raiseAction(toCall, step);
    }

    public void showdownEvent(int at, Card first, Card second) {
        tell("show", at, 0, first + " " + second);
    }

    public void winEvent(int at, double amount, String handName) {
        tell("win", at, amount, "");
    }

    public void gameOverEvent() {
        tell("end", 0, 0, "");
    }

    public void dealHoleCardsEvent() {}

    public void gameStateChanged() {}

    private void tell(String event, int at, double amount, String text) {
        StringBuilder escaped = new StringBuilder();
        for (char letter : text.toCharArray()) {
            boolean plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            escaped.append(plain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
        }
        server.send("{\"player\":" + number + ",\"event\":\"" + event + "\",\"seat\":" + (at + 1)
                + ",\"amount\":" + cents(amount) + ",\"text\":\"" + escaped + "\"}");
    }

    private static long cents(double amount) {
        return Math.round(amount * 100);
    }

    /** One `holdemml serve`, shared by the players of one .pd file. It prints their totals as Java exits. */
    private static class Server extends Thread {
        int players;
        private final Process process;
        private final Socket socket;
        private final BufferedReader in;
        private final Writer out;

        Server(Preferences settings) {
            File file = settings.getFile();
            try (ServerSocket door = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
                List<String> command = new ArrayList<String>(Arrays.asList(
                        settings.getPreference("HOLDEMML", "holdemml"), "serve", settings.getPreference("AGENT", ""),
                        "--protocol", "meerkat", "--port", String.valueOf(door.getLocalPort())));
                String options = settings.getPreference("OPTIONS", "").trim();
                if (!options.isEmpty()) {
                    command.addAll(Arrays.asList(options.split(" +")));
                }
                process = new ProcessBuilder(command)
                        .directory(file == null ? null : file.getAbsoluteFile().getParentFile())
                        .inheritIO().start();
                socket = accept(door);
                socket.setTcpNoDelay(true);
                in = new BufferedReader(new InputStreamReader(socket.getInputStream(), "US-ASCII"));
                out = new BufferedWriter(new OutputStreamWriter(socket.getOutputStream(), "US-ASCII"));
            } catch (IOException error) {
                throw new IllegalStateException("holdemml did not start: check HOLDEMML and AGENT in " + file, error);
            }
            Runtime.getRuntime().addShutdownHook(this);
        }

        private Socket accept(ServerSocket door) throws IOException {
            door.setSoTimeout(200);
            while (true) {
                try {
                    return door.accept();
                } catch (SocketTimeoutException waiting) {
                    try {
                        throw new IOException("it exited with status " + process.exitValue() + ", as it says above");
                    } catch (IllegalThreadStateException running) {
                        // It is still loading the agent.
                    }
                }
            }
        }

        void send(String line) {
            try {
                out.write(line + "\n");
            } catch (IOException error) {
                throw new IllegalStateException("holdemml has stopped: see its message above", error);
            }
        }

        String reply() {
            try {
                out.flush();
                String line = in.readLine();
                if (line == null) {
                    throw new IOException("it hung up");
                }
                return line;
            } catch (IOException error) {
                throw new IllegalStateException("holdemml has stopped: see its message above", error);
            }
        }

        @Override
        public void run() {
            // One at a time, or the totals of several clones would be printed through each other.
            synchronized (Server.class) {
                try {
                    out.flush();
                    socket.shutdownOutput();
                    process.waitFor();
                } catch (IOException | InterruptedException error) {
                    process.destroy();
                }
            }
        }
    }
}
