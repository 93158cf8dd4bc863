import './styles/tokens.css';
import './host/connection.ts';
